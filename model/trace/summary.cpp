#include "summary.h"

#include <algorithm>

namespace qs {
namespace {

/// Turns a moment into a negative time, and back.
constexpr Time flipped(Time time)
{
    return Time(-1) - time;
}

} // namespace

[[gnu::flatten]] void Tally::record(const Event &event)
{
    // Three kinds make nearly all events. Plain tests are predicted better than a switch's jump.
    if (event.kind == EventKind::JobMoved)
        moveJob(event);
    else if (event.kind == EventKind::AttemptEnded)
        ++m_summary.statuses[event.status()];
    else if (event.kind != EventKind::RequestMoved)
        recordRare(event);
}

[[gnu::noinline]] void Tally::recordRare(const Event &event)
{
    switch (event.kind) {
    case EventKind::JobsAdded:
        if (m_summary.jobs == 0)
            m_waits.reserve(event.value);
        m_summary.jobs = event.value;
        m_latencies.resize(event.value, flipped(kNever));
        m_marks.resize(event.value);
        break;
    case EventKind::BodyCut:
        m_summary.bytesSent -= static_cast<double>(event.value);
        break;
    case EventKind::LimitSet:
        m_summary.finalLimit = static_cast<int>(event.value);
        break;
    case EventKind::PoolChanged:
        m_summary.pool = m_summary.pool.value_or(PoolSummary());
        break;
    case EventKind::ObjectMoved:
        moveObject(event);
        break;
    default:
        break;
    }
}

void Tally::moveJob(const Event &event)
{
    JobMark &mark = m_marks[indexOf(event.job())];
    Time &latency = m_latencies[indexOf(event.job())];
    const Time arrival = std::min(flipped(latency), event.at);
    countOutcome(mark.phase, -1);
    mark.phase = event.phase();
    countOutcome(mark.phase, 1);

    if (isOpen(mark.phase))
        latency = flipped(arrival);
    else
        m_summary.makespan = event.at;

    if (event.startsAttempt()) {
        ++m_summary.attempts;
        m_summary.bytesSent += static_cast<double>(event.value);
        if (!mark.started)
            m_waits.push_back(event.at - arrival);
        mark.started = true;
    } else if (mark.phase == Phase::Ok) {
        latency = event.at - arrival;
        if (m_roster.groupOf(event.job()).bypass)
            m_bystanders.push_back(latency);
    }
}

void Tally::countOutcome(Phase phase, int delta)
{
    if (!hasEnded(phase))
        return;
    m_summary.ok += phase == Phase::Ok ? delta : 0;
    m_summary.failed += phase == Phase::Failed ? delta : 0;
    m_summary.rejected += phase == Phase::Rejected ? delta : 0;
    m_summary.cancelled += phase == Phase::Cancelled ? delta : 0;
}

void Tally::moveObject(const Event &event)
{
    if (!m_summary.pool)
        return;
    PoolSummary &pool = *m_summary.pool;
    const ObjectCause cause = event.objectCause();
    pool.created += cause == ObjectCause::Created ? 1 : 0;
    pool.createErrors += cause == ObjectCause::CreateFailed ? 1 : 0;
    if (event.objectState() == ObjectState::Creating)
        pool.peakSize = std::max(pool.peakSize, ++m_poolSize);
    else if (event.objectState() == ObjectState::Destroying || cause == ObjectCause::CreateFailed)
        --m_poolSize;
}

Summary Tally::summary(const RunEnd &end)
{
    m_summary.end = end;
    m_summary.wait = statisticsOf(m_waits);
    m_summary.latency = statisticsOf(m_latencies);
    m_summary.bystander = statisticsOf(m_bystanders);
    return m_summary;
}

} // namespace qs
