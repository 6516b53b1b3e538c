#include "summary.h"

#include <algorithm>
#include <utility>

namespace qs {

Tally::Tally(const Roster &roster) : m_roster(roster), m_limits(roster.clients(), kUnlimited)
{
    if (roster.servers() > 1) {
        m_summary.servers.resize(roster.servers());
        m_working.resize(roster.servers());
    }
}

void Tally::record(const Event &event)
{
    event.visit(
        [&](const JobMoved &move) { moveJob(event.at, move); },
        [&](const AttemptEnded &end) { ++m_summary.statuses[end.status]; },
        [&](const HedgeStarted &hedge) {
            ++m_summary.attempts;
            m_summary.bytesSent += static_cast<double>(hedge.bodyBytes);
        },
        [&](const RequestSent &) { m_summary.requests = m_summary.requests.value_or(0) + 1; },
        [&](const JobsAdded &added) { addJobs(added.jobsInAll); },
        [&](const BodyCut &cut) { m_summary.bytesSent -= static_cast<double>(cut.bytesUnsent); },
        [&](const LimitSet &set) { m_limits[set.client] = set.limit; },
        [&](const Routed &routed) {
            ++m_summary.servers[routed.server].requests;
            m_visits[routed.key()].server = routed.server;
        },
        [&](const RequestMoved &move) {
            if (!m_working.empty())
                moveRequest(move);
        },
        [&](const PoolChanged &) { m_summary.pool = m_summary.pool.value_or(PoolSummary()); },
        [&](const ObjectMoved &move) { moveObject(move); });
}

void Tally::moveRequest(const RequestMoved &move)
{
    const auto found = m_visits.find(move.key());
    if (found == m_visits.end() || move.state == RequestState::Queued
        || move.state == RequestState::Abandoned)
        return;
    Visit &visit = found->second;
    const bool works = move.state == RequestState::Working;
    int &working = m_working[visit.server];
    working += int{works} - int{std::exchange(visit.isWorkedOn, works)};
    int &peak = m_summary.servers[visit.server].peak;
    peak = std::max(peak, working);
    if (!works)
        m_visits.erase(found);
}

void Tally::addJobs(std::int64_t inAll)
{
    if (m_summary.jobs == 0) {
        m_waits.reserve(inAll);
        m_latencies.reserve(inAll);
    }
    m_summary.jobs = inAll;
    m_arrivals.resize(inAll, kNever);
    m_replies.resize(inAll, Time(-1));
    m_marks.resize(inAll);
}

void Tally::moveJob(Time at, const JobMoved &move)
{
    JobMark &mark = m_marks[indexOf(move.job)];
    Time &arrival = m_arrivals[indexOf(move.job)];
    Time &reply = m_replies[indexOf(move.job)];
    countOutcome(mark.phase, -1);
    mark.phase = move.phase;
    countOutcome(mark.phase, 1);
    if (isOpen(mark.phase))
        arrival = std::min(arrival, at);
    else
        m_summary.makespan = at;

    if (move.startsAttempt()) {
        ++m_summary.attempts;
        m_summary.bytesSent += static_cast<double>(move.bodyBytes);
        if (!mark.started)
            m_waits.push_back(at - arrival);
        mark.started = true;
        reply = Time(-1) - at;
    } else if (mark.phase == Phase::Ok) {
        reply = at - (Time(-1) - reply);
        m_latencies.push_back(at - arrival);
        if (m_roster.groupOf(move.job).bypass)
            m_bystanders.push_back(at - arrival);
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

void Tally::moveObject(const ObjectMoved &move)
{
    if (!m_summary.pool)
        return;
    PoolSummary &pool = *m_summary.pool;
    const ObjectCause cause = move.cause;
    pool.created += cause == ObjectCause::Created ? 1 : 0;
    pool.createErrors += cause == ObjectCause::CreateFailed ? 1 : 0;
    if (move.state == ObjectState::Creating)
        pool.peakSize = std::max(pool.peakSize, ++m_poolSize);
    else if (move.state == ObjectState::Destroying || cause == ObjectCause::CreateFailed)
        --m_poolSize;
}

Summary Tally::summary(const RunEnd &end)
{
    m_summary.end = end;
    m_summary.finalLimit = std::ranges::max(m_limits);
    m_summary.wait = statisticsOf(m_waits);
    m_summary.reply = statisticsOf(m_replies);
    m_summary.latency = statisticsOf(m_latencies);
    m_summary.bystander = statisticsOf(m_bystanders);
    return m_summary;
}

} // namespace qs
