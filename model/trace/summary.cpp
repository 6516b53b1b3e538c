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

// The two kinds that every job has do not pay for the registers that the others need.
void Tally::record(const Event &event)
{
    if (event.is<JobMoved>())
        moveJob(event.at, event.get<JobMoved>());
    else if (event.is<AttemptEnded>())
        countStatus(event.get<AttemptEnded>().status);
    else
        recordRareKind(event);
}

[[gnu::noinline]] void Tally::recordRareKind(const Event &event)
{
    event.visit(
        [&](const HedgeStarted &hedge) {
            ++m_summary.attempts;
            m_summary.bytesSent += static_cast<double>(hedge.bodyBytes);
        },
        [&](const PartsPlanned &plan) { m_unstarted.insert(plan.job); },
        [&](const PartMoved &move) { movePart(event.at, move); },
        [&](const RequestSent &) { m_summary.requests = m_summary.requests.value_or(0) + 1; },
        [&](const WatchBegan &watch) {
            m_summary.isOfWatch = true;
            m_summary.injected = watch.hasUpstream ? std::optional(0) : std::nullopt;
        },
        [&](const FaultInjected &fault) { countInjected(fault.status); },
        [&](const JobsAdded &added) { addJobs(added.jobsInAll); },
        [&](const BodyCut &cut) { m_summary.bytesSent -= static_cast<double>(cut.bytesUnsent); },
        [&](const LimitSet &set) { m_limits[set.client] = set.limit; },
        [&](const Routed &routed) { route(routed); },
        [&](const RequestMoved &move) { moveRequest(move); },
        [&](const PoolChanged &) { m_summary.pool = m_summary.pool.value_or(PoolSummary()); },
        [&](const ObjectMoved &move) { moveObject(move); });
}

// What a server does with a request counts only where the summary tells servers apart.
bool Tally::wants(std::size_t kind) const
{
    return kind != kKindNumber<RequestMoved> || !m_summary.servers.empty();
}

void Tally::route(const Routed &routed)
{
    ++m_summary.servers[routed.server].requests;
    const AttemptId id{routed.job, routed.attempt};
    if (RoutedRequest *request = m_routed.find(id))
        request->server = routed.server;
    else
        m_routed.add(id, {routed.server});
}

void Tally::moveRequest(const RequestMoved &move)
{
    const AttemptId id{move.job, move.attempt};
    RoutedRequest *request = m_routed.find(id);
    if (request == nullptr || move.state == RequestState::Queued
        || move.state == RequestState::Abandoned || move.state == RequestState::PassedOn)
        return;
    const bool works = move.state == RequestState::Working;
    int &working = m_working[request->server];
    working += int{works} - int{std::exchange(request->isWorkedOn, works)};
    int &peak = m_summary.servers[request->server].peak;
    peak = std::max(peak, working);
    if (!works)
        m_routed.erase(id);
}

void Tally::addJobs(std::int64_t inAll)
{
    if (m_summary.jobs == 0)
        m_latencies.reserve(inAll);
    m_inPhase.addPending(inAll - std::exchange(m_summary.jobs, inAll));
    m_arrivals.resize(inAll, kNever);
    m_replies.resize(inAll, Time(-1));
    m_waits.resize(inAll, Time(-1));
    m_phases.resize(inAll);
}

inline void Tally::moveJob(Time at, const JobMoved &move)
{
    const std::size_t job = indexOf(move.job);
    m_inPhase.move(std::exchange(m_phases[job], move.phase), move.phase);
    if (!isOpen(move.phase)) {
        m_summary.makespan = at;
        if (move.phase == Phase::Ok)
            noteSuccess(at, move.job);
        return;
    }
    if (at < m_arrivals[job])
        m_arrivals[job] = at;
    if (move.startsAttempt()) {
        ++m_summary.attempts;
        m_summary.bytesSent += static_cast<double>(move.bodyBytes);
        noteStart(at, job);
    }
}

inline void Tally::noteStart(Time at, std::size_t job)
{
    if (m_waits[job] < Time())
        m_waits[job] = at - m_arrivals[job];
    m_replies[job] = Time(-1) - at;
}

// The reply time of a job in parts counts from the start of the first.
void Tally::movePart(Time at, const PartMoved &move)
{
    if (!move.startsAttempt())
        return;
    ++m_summary.attempts;
    m_summary.bytesSent += static_cast<double>(move.bytes);
    if (m_unstarted.erase(move.job) > 0)
        noteStart(at, indexOf(move.job));
}

void Tally::noteSuccess(Time at, JobId job)
{
    Time &reply = m_replies[indexOf(job)];
    reply = at - (Time(-1) - reply);
    m_latencies.push_back(at - m_arrivals[indexOf(job)]);
    if (m_roster.isBystander(job))
        m_bystanders.push_back(m_latencies.back());
}

inline void Tally::countStatus(Status status)
{
    if (const auto index = static_cast<std::size_t>(status); index < m_withStatus.size())
        ++m_withStatus[index];
    else
        countRareStatus(status);
}

[[gnu::noinline]] void Tally::countRareStatus(Status status)
{
    ++m_summary.statuses[status];
}

void Tally::countInjected(Status status)
{
    m_summary.injected = m_summary.injected.value_or(0) + 1;
    ++m_summary.injectedStatuses[status];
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
    m_summary.ok = m_inPhase[Phase::Ok];
    m_summary.failed = m_inPhase[Phase::Failed];
    m_summary.rejected = m_inPhase[Phase::Rejected];
    m_summary.cancelled = m_inPhase[Phase::Cancelled];
    for (std::size_t status = 0; status < m_withStatus.size(); ++status) {
        if (m_withStatus[status] > 0)
            m_summary.statuses[static_cast<Status>(status)] = m_withStatus[status];
    }
    m_summary.finalLimit = std::ranges::max(m_limits);
    m_summary.wait = statisticsOf(m_waits);
    m_summary.reply = statisticsOf(m_replies);
    m_summary.latency = statisticsOf(m_latencies);
    m_summary.bystander = statisticsOf(m_bystanders);
    return m_summary;
}

} // namespace qs
