#include "import.h"

#include "captured_scenario.h"
#include "file_format.h"
#include "input_error.h"
#include "ledger.h"
#include "recording.h"

#include <QFileInfo>

namespace qs {

namespace {

constexpr double kShareOfFiles = 0.75;

Progress partOf(const Progress &progress, double from, double share)
{
    return [=](double fraction) { return !progress || progress(from + share * fraction); };
}

QString placeOfCapture(const QString &path)
{
    return path == u'-' ? Tr::tr("standard input") : path;
}

/// Each of several captures must be of use to the fit.
void checkComparable(const Capture &capture)
{
    if (capture.size() == 0)
        throw InputError(Tr::tr("has no requests, so it cannot be compared with another capture"));
    if (!capture.facts.hasStarts) {
        throw InputError(Tr::tr("has no start times, so its concurrency is unknown, and it cannot "
                                "be compared with another capture"));
    }
}

/// When each attempt left the model for the real server behind it, by `RequestMoved::key`.
std::unordered_map<std::uint64_t, Time> timesPassedOn(const Trace &trace)
{
    std::unordered_map<std::uint64_t, Time> times;
    for (Position at = 0; at < trace.size(); ++at) {
        const Event &event = trace.event(at);
        if (const auto move = event.as<RequestMoved>();
            move && move->state == RequestState::PassedOn)
            times[move->key()] = event.at;
    }
    return times;
}

// An attempt of our own client counts from the job's arrival, so that a wait for a slot is
// `blocked`, as is a delay that we have injected. How a watched client retries must be worked out,
// as from any capture.
Capture captureOfTrace(const Trace &trace)
{
    Ledger ledger;
    trace.replay(ledger);
    const std::unordered_map<std::uint64_t, Time> passedOn = timesPassedOn(trace);
    const bool isWatched = trace.watch().has_value();
    Capture capture;
    capture.facts.isOfWatchedClient = isWatched;
    for (const AttemptRow &attempt : ledger.attempts()) {
        const JobId id = attempt.id.job;
        const JobRow &job = ledger.jobs()[indexOf(id)];
        const auto passed = passedOn.find(AttemptId{id, shortNumber(attempt.id.attempt)}.key());
        if (attempt.end == kNever) {
            capture.skip(Tr::tr("Skipped as still in flight: %1."));
            continue;
        }
        if (ledger.hasUpstream() && (attempt.isInjected || passed == passedOn.end())) {
            capture.skip(Tr::tr("Skipped, since Queuescope kept them from the real server: %1."));
            continue;
        }
        const Time sent =
            passed == passedOn.end() ? attempt.start : std::min(passed->second, attempt.end);
        const Time start = isWatched ? attempt.start : job.arrive;
        const GroupOfJob entry = trace.roster().find(id);
        const int status = isHttp(attempt.status) ? code(attempt.status) : 0;
        const bool aborted = attempt.status == Status::Cancelled;
        capture.add({.start = start,
                     .service = attempt.end - sent,
                     .bytes = static_cast<double>(bodyBytes(entry, id, trace.scenario().seed)),
                     .priority = entry.group->priority,
                     .failed = !aborted
                               && (isWatched ? isFailedStatus(status) : !isSuccess(attempt.status)),
                     .status = status,
                     .blocked = sent - start,
                     .aborted = aborted,
                     .retried = !isWatched && attempt.id.attempt < job.attempts,
                     .identity = isWatched ? number(id) : 0},
                    QString::fromStdString(entry.group->name), {});
    }
    if (capture.size() == 0)
        throw InputError(
            Tr::tr("No request has been to the server and back, so there is nothing to import."));
    return capture;
}

} // namespace

std::optional<Imported> importWorkloads(const QStringList &paths, Arrivals arrivals,
                                        const Progress &progress, std::optional<double> unitMs)
{
    try {
        std::vector<Capture> captures;
        const double share = kShareOfFiles / static_cast<double>(paths.size());
        for (const QString &path : paths) {
            const auto recording =
                isRecording(path) ? std::optional(loadRecording(path)) : std::nullopt;
            within(placeOfCapture(path), [&] {
                const double from = share * static_cast<double>(captures.size());
                captures.push_back(recording
                                       ? captureOfTrace(*recording->trace)
                                       : readCapture(path, partOf(progress, from, share), unitMs));
                if (paths.size() > 1)
                    checkComparable(captures.back());
            });
        }
        Imported imported = within(placeOfCapture(paths.first()), [&] {
            return scenarioOfCaptures(std::move(captures), arrivals,
                                      partOf(progress, kShareOfFiles, 1 - kShareOfFiles));
        });
        if (paths.first() != u'-')
            imported.scenario.name = QFileInfo(paths.first()).completeBaseName().toStdString();
        return imported;
    } catch (const ImportCancelled &) {
        return std::nullopt;
    }
}

std::optional<Imported> importWorkload(const QString &path, const Progress &progress)
{
    return importWorkloads({path}, Arrivals::Auto, progress);
}

std::optional<Imported> importTrace(const Trace &trace, const Progress &progress)
{
    // The limit of a watch is only one to compare with.
    const ClientSettings client = trace.watch() ? ClientSettings() : trace.scenario().client;
    const Arrivals arrivals = client.limit == kUnlimited ? Arrivals::Auto : Arrivals::Recorded;
    try {
        std::vector<Capture> captures;
        captures.push_back(captureOfTrace(trace));
        Imported imported = scenarioOfCaptures(std::move(captures), arrivals, progress, client);
        imported.scenario.name = trace.scenario().name;
        return imported;
    } catch (const ImportCancelled &) {
        return std::nullopt;
    }
}

} // namespace qs
