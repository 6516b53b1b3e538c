#include "upload_progress.h"

#include "explain.h"
#include "format.h"
#include "roster.h"

#include <cmath>

namespace qs {
namespace {

constexpr Time kSpeedSpan = std::chrono::seconds(5);
constexpr Time kPatienceAfterFailure = std::chrono::seconds(1);
constexpr Time kSpeedStep = std::chrono::milliseconds(100);

} // namespace

UploadProgress::UploadProgress(const Scenario &scenario)
{
    const Roster roster(scenario);
    m_files.resize(roster.size());
    for (std::size_t index = 0; index < m_files.size(); ++index) {
        m_files[index].size = bodyBytes(roster.find(jobAt(index)), jobAt(index), scenario.seed);
        m_total += m_files[index].size;
    }
    m_left = m_total;
}

void UploadProgress::record(const Event &event)
{
    if (!event.isAboutJob() || indexOf(event.job()) >= m_files.size())
        return;
    File &file = m_files[indexOf(event.job())];
    if (const auto end = event.as<AttemptEnded>(); end && isFailure(end->status))
        m_failure = end->status;
    const auto move = event.as<JobMoved>();
    if (move && hasEnded(move->phase))
        m_inParts.erase(move->job);
    else if (const auto plan = event.as<PartsPlanned>())
        m_inParts.try_emplace(plan->job, *plan, 0);

    if (const auto parts = m_inParts.find(event.job()); parts != m_inParts.end()) {
        parts->second.record(event);
        const std::int64_t sent = parts->second.bytesSent();
        // What the server turns out to have says nothing of the speed.
        if (event.as<PartMoved>().value_or(PartMoved()).phase == Phase::Ok)
            m_moved -= sent - file.sent;
        update(event.at, file, {file.size, sent});
    } else if (const auto body = event.as<BodyProgress>()) {
        update(event.at, file, {file.size, body->bytesSent, file.ended, file.confirmed});
    } else if (move) {
        const bool isWhole = move->phase == Phase::AwaitingReply || move->phase == Phase::Ok;
        update(
            event.at, file,
            {file.size, isWhole ? file.size : 0, hasEnded(move->phase), move->phase == Phase::Ok});
    }
}

void UploadProgress::update(Time now, File &file, const File &next)
{
    const auto left = [](const File &state) { return state.ended ? 0 : state.size - state.sent; };
    if (next.sent > file.sent || (next.confirmed && !file.confirmed)) {
        m_lastGain = now;
        m_failure = Status::None;
    }
    m_moved += std::max<std::int64_t>(next.sent - file.sent, 0);
    m_sent += next.sent - file.sent;
    m_left += left(next) - left(file);
    m_ended += int{next.ended} - int{file.ended};
    m_confirmed += int{next.confirmed} - int{file.confirmed};
    file = next;

    m_lastMove = now;
    if (now - m_samples.back().at >= kSpeedStep)
        m_samples.push_back({now, m_moved});
    while (m_samples.size() > 2 && now - m_samples[1].at >= kSpeedSpan)
        m_samples.pop_front();
}

double UploadProgress::speed(Time now) const
{
    const Sample &from = m_samples.front();
    const Time span = std::max(now, m_lastMove) - from.at;
    return span > Time() ? static_cast<double>(m_moved - from.moved) / toSeconds(span) : 0;
}

// A confirmation weighs as one byte, so that empty files count and 1 means that all have arrived.
double UploadProgress::fraction() const
{
    const auto whole = static_cast<double>(m_total + std::ssize(m_files));
    return whole > 0 ? static_cast<double>(m_sent + m_confirmed) / whole : 1;
}

QString UploadProgress::text(Time now) const
{
    QString amount = Tr::tr("%1 of %2")
                         .arg(formatBytes(static_cast<double>(m_sent)),
                              formatBytes(static_cast<double>(m_total)));
    if (m_ended == std::ssize(m_files)) {
        return Tr::tr("%1 in %2").arg(amount, formatTime(m_lastMove));
    }
    const bool hasFailed = m_failure != Status::None;
    if (const Time still = now - m_lastGain;
        still >= (hasFailed ? kPatienceAfterFailure : kSpeedSpan) && m_left > 0) {
        const QString text =
            Tr::tr("%1, nothing sent for %2")
                .arg(amount, formatTime(std::chrono::floor<std::chrono::seconds>(still)));
        return hasFailed ? Tr::tr("%1: %2").arg(text, explainStatus(m_failure)) : text;
    }
    const double rate = speed(now);
    if (rate < 1 || m_left == 0)
        return amount;
    const double seconds = std::ceil(static_cast<double>(m_left) / rate);
    return Tr::tr("%1, %2, %3 left")
        .arg(amount, formatValue(std::round(rate), Unit::BytesPerSecond),
             formatTime(fromMs(std::min(seconds * 1e3, kMaxMs))));
}

} // namespace qs
