#include "recording.h"

#include "event_check.h"
#include "files.h"
#include "format.h"
#include "recording_blocks.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

#include <QBuffer>
#include <QFileInfo>
#include <QtEndian>

namespace qs {
namespace {

/// A run passes its bound on events by the rest of the round that it is in.
constexpr std::int64_t kMaxRecordedEvents = kMaxTraceEvents + kMaxJobs;
constexpr std::uint32_t kMaxHeaderBytes = 1 << 20;
constexpr std::size_t kEventBytes = 24;

/// Version 1 has no `ended_by` for a later reason. Such a run has the key `bound` too.
constexpr EndReason kLastReasonOfVersion1 = EndReason::TooManyConnections;
constexpr std::array kRecordedPeaks{std::pair{"peak_in_flight", &Totals::peakInFlight},
                                    std::pair{"peak_queued", &Totals::peakQueued},
                                    std::pair{"peak_tasks", &Totals::peakTasks},
                                    std::pair{"server_peak", &Totals::serverPeak}};

struct RecordingHeader
{
    std::int64_t scenarioBytes = 0;
    std::int64_t events = 0;
    RunEnd end;
    bool live = false;
};

void checkRecordingLimits(const RecordingHeader &header)
{
    if (header.events > kMaxRecordedEvents) {
        throw InputError(Tr::tr("%1 events are more than a recording's limit of %2")
                             .arg(formatCount(header.events), formatCount(kMaxRecordedEvents)));
    }
    if (header.scenarioBytes > kMaxScenarioBytes) {
        throw InputError(Tr::tr("the scenario is larger than a recording's limit of %1 MiB")
                             .arg(kMaxScenarioBytes >> 20));
    }
    if (std::max(header.end.at, header.end.totals.producerBlocked) > kMaxRunTime) {
        throw InputError(Tr::tr("the run is longer than a recording's limit of %1")
                             .arg(formatTime(kMaxRunTime)));
    }
}

void writeRecordingHeader(BlockWriter &blocks, const RecordingHeader &header)
{
    const bool isLater = header.end.reason > kLastReasonOfVersion1;
    Json json{{"scenario_bytes", header.scenarioBytes},
              {"events", header.events},
              {"live", header.live},
              {"end_us", header.end.at.count()},
              {"ended_by", name(isLater ? EndReason::TooManyEvents : header.end.reason)},
              {"producer_blocked_us", header.end.totals.producerBlocked.count()}};
    for (const auto &[key, peak] : kRecordedPeaks)
        json[key] = header.end.totals.*peak;
    if (isLater)
        json["bound"] = name(header.end.reason);
    if (header.end.reason == EndReason::ProgramFailed) {
        json["failure"] = header.end.failure.words;
        json["failure_line"] = header.end.failure.line;
    }

    const std::string text = dumpJson(json);
    std::array<char, sizeof(std::uint32_t)> size{};
    qToLittleEndian<std::uint32_t>(text.size(), size.data());
    blocks.write({size.data(), size.size()});
    blocks.write(text);
}

RecordingHeader readRecordingHeader(BlockReader &blocks)
{
    const auto size = qFromLittleEndian<std::uint32_t>(blocks.read(sizeof(std::uint32_t)).data());
    if (size > kMaxHeaderBytes)
        throw damagedRecording(Tr::tr("its header is too long"));
    const std::string_view text = blocks.read(size);
    const Json json = within(Tr::tr("the recording's header"), [&] { return parseJson(text); });

    const auto member = [&](const char *key, const auto &isValid) -> const Json & {
        const auto found = json.find(key);
        if (found == json.end() || !isValid(*found))
            throw damagedRecording(
                Tr::tr("its header has no valid \"%1\"").arg(QLatin1String(key)));
        return *found;
    };
    const auto count = [&](const char *key, std::uint64_t most = INT64_MAX) {
        const Json &found = member(key, [most](const Json &value) {
            return value.is_number_unsigned() && value.get<std::uint64_t>() <= most;
        });
        return found.get<std::int64_t>();
    };
    const auto reasonOf = [](const Json &value) {
        return std::find(kEndReasonNames.begin(), kEndReasonNames.end(), value)
               - kEndReasonNames.begin();
    };

    RecordingHeader header{count("scenario_bytes"), count("events"), {Time(count("end_us"))}};
    header.live = member("live", [](const Json &value) { return value.is_boolean(); }) == true;
    header.end.reason = static_cast<EndReason>(
        reasonOf(member(json.contains("bound") ? "bound" : "ended_by", [&](const Json &value) {
            return reasonOf(value) < std::ssize(kEndReasonNames);
        })));
    if (header.end.reason == EndReason::ProgramFailed) {
        header.end.failure = {static_cast<int>(count("failure_line", kMaxProgramBytes)),
                              member("failure", [](const Json &value) {
                                  return value.is_string();
                              }).get<std::string>()};
    }
    header.end.totals.producerBlocked = Time(count("producer_blocked_us"));
    for (const auto &[key, peak] : kRecordedPeaks)
        header.end.totals.*peak = static_cast<int>(count(key, kUnlimited));
    return header;
}

// The time is stored as the step from the event before, which is mostly 0 and packs well.
void writeRecordedEvent(BlockWriter &blocks, const Event &event, Time before)
{
    const PackedEvent &packed = event.packed();
    std::array<char, kEventBytes> bytes{};
    qToLittleEndian<qint64>((event.at - before).count(), &bytes[0]);
    qToLittleEndian<qint64>(packed.value, &bytes[8]);
    qToLittleEndian(packed.subject, &bytes[16]);
    qToLittleEndian(packed.code, &bytes[20]);
    bytes[22] = static_cast<char>(packed.kind);
    bytes[23] = static_cast<char>(packed.state);
    blocks.write({bytes.data(), bytes.size()});
}

Event readRecordedEvent(BlockReader &blocks, Time before)
{
    const char *bytes = blocks.read(kEventBytes).data();
    return {after(before, Time(qFromLittleEndian<qint64>(bytes))),
            PackedEvent{
                qFromLittleEndian<qint64>(bytes + 8), qFromLittleEndian<std::uint32_t>(bytes + 16),
                qFromLittleEndian<std::uint16_t>(bytes + 20), static_cast<std::uint8_t>(bytes[22]),
                static_cast<std::uint8_t>(bytes[23])}};
}

std::optional<Recording> readRecording(QIODevice &device, const Progress &progress)
{
    constexpr std::int64_t kEventsPerReport = 1 << 16;
    BlockReader blocks(device);
    // A second version must choose its header, defaults and events by `blocks.version()`.
    static_assert(kRecordingVersion == 1);
    const RecordingHeader header = readRecordingHeader(blocks);
    checkRecordingLimits(header);

    const std::string_view text = blocks.read(header.scenarioBytes);
    const auto trace = std::make_shared<Trace>(std::make_shared<Scenario>(
        within(Tr::tr("the recording's scenario"), [&] { return readScenario(parseJson(text)); })));

    EventCheck check(trace->scenario());
    for (std::int64_t index = 0; index < header.events; ++index) {
        if (index % kEventsPerReport == 0 && progress
            && !progress(static_cast<double>(index) / static_cast<double>(header.events)))
            return std::nullopt;
        const Event event = readRecordedEvent(blocks, trace->lastTime());
        if (!check.admits(event))
            throw damagedRecording(
                Tr::tr("event %1 cannot have happened").arg(formatCount(index + 1)));
        trace->record(event);
    }
    if (!blocks.atEnd())
        throw damagedRecording(Tr::tr("it goes on after its last event"));
    return Recording{trace, header.end, header.live, blocks.version()};
}

} // namespace

Recording loadRecording(const QString &path)
{
    return loadRecording(path, {}).value();
}

std::optional<Recording> loadRecording(const QString &path, const Progress &progress)
{
    return within(path, [&] {
        QFile file;
        openForReading(file, path);
        return readRecording(file, progress);
    });
}

void writeRecording(QIODevice &device, const Trace &trace, const RunEnd &end, bool live)
{
    QBuffer scenario;
    scenario.open(QIODevice::WriteOnly);
    writeScenario(scenario, trace.scenario());
    const RecordingHeader header{scenario.size(), trace.size(), end, live};
    checkRecordingLimits(header);

    BlockWriter blocks(device);
    writeRecordingHeader(blocks, header);
    blocks.write({scenario.data().constData(), static_cast<std::size_t>(scenario.size())});
    Time before{};
    for (Position position = 0; position < trace.size(); ++position) {
        const Event &event = trace.event(position);
        writeRecordedEvent(blocks, event, std::exchange(before, event.at));
    }
    blocks.finish();
}

} // namespace qs
