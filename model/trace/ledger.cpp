#include "ledger.h"

#include <algorithm>

namespace qs {

std::string_view outcomeName(Phase phase)
{
    switch (phase) {
    case Phase::Ok:
        return "ok";
    case Phase::Failed:
        return "failed";
    case Phase::Rejected:
        return "rejected";
    case Phase::Cancelled:
        return "cancelled";
    default:
        return "unfinished";
    }
}

void Ledger::record(const Event &event)
{
    event.visit([&](const JobsAdded &added) { m_jobs.resize(added.jobsInAll); },
                [&](const GateChanged &change) {
                    m_gates.resize(std::max<std::size_t>(m_gates.size(), change.client + 1));
                    m_gates[change.client] = change.gate;
                },
                [&](const Routed &routed) { noteServer(routed); },
                [&](const JobMoved &move) { moveJob(event.at, move); },
                [&](const HedgeStarted &hedge) { startHedge(event.at, hedge); },
                [&](const PartsPlanned &plan) { m_unstarted.insert(plan.job); },
                [&](const PartMoved &move) { movePart(event.at, move); },
                [&](const AttemptEnded &end) {
                    const auto extra = m_extras.extract({end.job, end.extra});
                    if (AttemptRow *attempt =
                            extra ? &m_attempts[extra.mapped()] : lastAttemptOf(end.job)) {
                        attempt->end = event.at;
                        attempt->status = end.status;
                    }
                },
                [&](const WatchBegan &watch) { m_watch = watch; },
                [&](const MethodSeen &seen) {
                    m_methods.resize(m_jobs.size());
                    m_methods[indexOf(seen.job)] = seen;
                },
                [&](const FaultInjected &fault) { lastAttemptOf(fault.job)->isInjected = true; },
                [&](const BodyCut &cut) {
                    if (AttemptRow *attempt = cut.part == 0 ? lastAttemptOf(cut.job)
                                                            : lastAttemptOf(cut.job, cut.part))
                        attempt->bytesSent -= std::min(cut.bytesUnsent, attempt->bytesSent);
                });
}

void Ledger::startHedge(Time at, const HedgeStarted &hedge)
{
    const AttemptId id{hedge.job, ++m_jobs[indexOf(hedge.job)].attempts};
    m_extras.emplace(id, m_attempts.size());
    addAttempt({id, at, at, at, kNever, hedge.bodyBytes});
}

void Ledger::movePart(Time at, const PartMoved &move)
{
    AttemptRow *previous = lastAttemptOf(move.job, move.part);
    if (move.phase == Phase::AwaitingReply && previous != nullptr)
        previous->sent = at;
    if (!move.startsAttempt())
        return;
    JobRow &job = m_jobs[indexOf(move.job)];
    const Time ready = previous != nullptr ? std::min(previous->end, at)
                       : job.attempts == 0 ? job.arrive
                                           : at;
    const AttemptId id{move.job, ++job.attempts};
    job.start = std::min(job.start, at);
    if (m_unstarted.erase(move.job) > 0)
        job.lastAttempt = static_cast<std::uint32_t>(m_attempts.size());
    m_extras.emplace(id, m_attempts.size());
    m_parts.resize(m_attempts.size());
    m_parts.push_back(move.part);
    m_latestOfParts[{move.job, move.part}] = m_attempts.size();
    addAttempt({id, ready, at, kNever, kNever, move.bytes});
}

AttemptRow *Ledger::lastAttemptOf(JobId job, PartNumber part)
{
    const auto found = m_latestOfParts.find({job, part});
    return found == m_latestOfParts.end() ? nullptr : &m_attempts[found->second];
}

void Ledger::addAttempt(AttemptRow row)
{
    row.previous = std::exchange(m_jobs[indexOf(row.id.job)].newestAttempt, m_attempts.size());
    m_attempts.push_back(row);
}

// The client may have given the attempt up, and begun others, while it was on its way.
void Ledger::noteServer(const Routed &routed)
{
    AttemptRow *row = &m_attempts[m_jobs[indexOf(routed.job)].newestAttempt];
    while (shortNumber(row->id.attempt) != routed.attempt && row->id.attempt > 1)
        row = &m_attempts[row->previous];
    row->server = static_cast<std::uint16_t>(routed.server + 1);
}

AttemptRow *Ledger::lastAttemptOf(JobId job)
{
    const JobRow &row = m_jobs[indexOf(job)];
    return row.attempts == 0 ? nullptr : &m_attempts[row.lastAttempt];
}

void Ledger::moveJob(Time at, const JobMoved &move)
{
    JobRow &job = m_jobs[indexOf(move.job)];
    job.phase = move.phase;
    job.end = hasEnded(job.phase) ? at : kNever;
    job.status = hasEnded(job.phase) ? move.status : Status::None;
    if (isOpen(job.phase))
        job.arrive = std::min(job.arrive, at);

    if (move.startsAttempt()) {
        const AttemptRow *previous = lastAttemptOf(move.job);
        const Time ready = previous != nullptr ? std::min(previous->end, at) : job.arrive;
        job.start = std::min(job.start, at);
        job.lastAttempt = static_cast<std::uint32_t>(m_attempts.size());
        addAttempt({{move.job, ++job.attempts}, ready, at, kNever, kNever, move.bodyBytes});
    }
    if (job.phase == Phase::AwaitingReply && job.attempts > 0)
        m_attempts[job.lastAttempt].sent = at;
}

std::vector<std::uint32_t> Ledger::attemptsByJob() const
{
    std::vector<std::uint32_t> firstOfJob;
    firstOfJob.reserve(m_jobs.size());
    std::uint32_t total = 0;
    for (const JobRow &job : m_jobs)
        firstOfJob.push_back(std::exchange(total, total + job.attempts));

    std::vector<std::uint32_t> order(m_attempts.size());
    for (std::uint32_t index = 0; index < order.size(); ++index) {
        const AttemptId id = m_attempts[index].id;
        order[firstOfJob[indexOf(id.job)] + id.attempt - 1] = index;
    }
    return order;
}

std::string Ledger::statusOf(const JobRow &job, std::uint32_t client) const
{
    switch (job.phase) {
    case Phase::Pending:
        return "arrival";
    case Phase::Delayed:
        return "start_delay";
    case Phase::Queued:
        return gate(client) == Gate::Held ? "resume" : gate(client) == Gate::Rate ? "rate" : "slot";
    case Phase::AwaitingConnection:
        return "connection";
    case Phase::Sending:
        return "uplink";
    case Phase::AwaitingReply:
        return "reply";
    case Phase::BackingOff:
    case Phase::BackingOffInSlot:
        return "backoff";
    case Phase::AwaitingRate:
        return "rate";
    case Phase::InParts:
        return "parts";
    default:
        return name(job.status);
    }
}

} // namespace qs
