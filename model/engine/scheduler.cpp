#include "scheduler.h"

#include "backoff.h"
#include "strategies.h"

#include <cassert>

namespace qs {

Scheduler::Scheduler(const Scenario &scenario, EventSink &events)
    : m_scenario(scenario), m_client(scenario.client), m_events(events),
      m_rule(makeSlotRule(scenario, events)), m_queue(m_jobs, m_client.queue),
      m_connections(m_jobs, scenario.network.connections), m_rate(m_client.rate),
      m_gaps(scenario.seed, Purpose::Gap)
{
    for (const JobGroup &group : scenario.jobs)
        addJobs(Time(), group);
    m_events.record(Event::of(EventKind::JobsAdded, Time(), std::ssize(m_jobs)));
}

bool Scheduler::isComplete() const
{
    const int ended =
        count(Phase::Ok) + count(Phase::Failed) + count(Phase::Rejected) + count(Phase::Cancelled);
    return ended == std::ssize(m_jobs) && nextCommandAt() == kNever;
}

bool Scheduler::isIdle() const
{
    const bool wantsSlot = count(Phase::Queued) > 0 && !m_held;
    return m_wake == kNever && !(wantsSlot && m_ruleWake != kNever);
}

Totals Scheduler::totals(Time now) const
{
    Totals totals = m_totals;
    totals.producerBlocked += now - std::min(now, m_queuedSince);
    if (m_client.spawn == Spawn::Eager)
        totals.producerBlocked = Time();
    return totals;
}

bool Scheduler::isInFlight(AttemptId id) const
{
    const Job &job = m_jobs[id.job];
    return hasConnection(job.phase) && job.attempts == id.attempt;
}

void Scheduler::bodySent(Time now, AttemptId id)
{
    if (!isInFlight(id) || m_jobs[id.job].phase != Phase::Sending)
        return;
    // It is still the same attempt, so its ticket and its deadline stay good.
    const std::uint32_t tick = m_jobs[id.job].tick;
    move(now, id.job, Phase::AwaitingReply, bodyBytes(entryOf(id.job), id.job, m_scenario.seed),
         id.attempt);
    m_jobs[id.job].tick = tick;
}

[[gnu::flatten]] void Scheduler::receive(Time now, const Reply &reply)
{
    if (!isInFlight(reply.id))
        return;
    endAttempt(now, reply.id.job, reply.status);
    retryOrEnd(now, reply);
}

// A round is many small steps, most with nothing to do. As calls they would cost more than the
// work.
[[gnu::flatten]] const Actions &Scheduler::advance(Time now)
{
    m_actions.aborts.clear();
    m_actions.serverChanges.clear();
    m_actions.sends.clear();

    timeOutAttempts(now);
    m_rule->beginRound(now);
    if (nextCommandAt() <= now)
        runCommands(now);
    handOnConnections(now);
    enterJobs(now);
    const Blockage blockage = admit(now);
    shedJobs(now);
    closeRound(now, blockage);
    return m_actions;
}

void Scheduler::timeOutAttempts(Time now)
{
    while (m_jobs.nextDue(m_attemptDeadlines) <= now) {
        const JobId job = m_attemptDeadlines.pop().ticket.job;
        const AttemptId id{job, m_jobs[job].attempts};
        m_actions.aborts.push_back(id);
        receive(now, {id, Status::Timeout});
    }
}

// Before any newcomer asks for one, since those in line came first.
void Scheduler::handOnConnections(Time now)
{
    while (m_connections.hasFreed()) {
        if (const JobId job = m_connections.handOn(); job != JobId::None)
            startAttempt(now, job);
    }
}

void Scheduler::enterJobs(Time now)
{
    while (std::min(nextDue(m_arrivals), m_jobs.nextDue(m_entries)) <= now) {
        if (m_entries.empty() || (!m_arrivals.empty() && m_arrivals.top() < m_entries.top())) {
            arrive(now, m_arrivals.pop());
            continue;
        }
        const JobId job = m_entries.pop().ticket.job;
        if (m_jobs[job].phase == Phase::BackingOffInSlot)
            m_retriesInSlot.push(move(now, job, Phase::AwaitingRate));
        else
            enqueue(now, job);
    }
}

// A freed slot is refilled in the same instant, so none idles while a job may start.
Blockage Scheduler::admit(Time now)
{
    while (m_jobs.hasWaiting(m_retriesInSlot) && m_rate.allows(now))
        depart(now, m_retriesInSlot.front().job);

    while (count(Phase::Queued) > 0 && m_rule->refusesWaitingJobs())
        endJob(now, m_queue.first(), Phase::Rejected, Status::PoolStopped);
    while (count(Phase::Queued) > 0 && !m_held && m_rate.allows(now)
           && m_rule->blockage(now).gate == Gate::Open) {
        const JobId job = m_queue.first();
        m_rule->take(now, job);
        depart(now, job);
    }
    m_rule->endRound(now, demand());

    if (count(Phase::Queued) == 0)
        return {};
    if (m_held)
        return {Gate::Held};
    const Blockage blockage = m_rule->blockage(now);
    return blockage.gate == Gate::Open ? Blockage{Gate::Rate, m_rate.opensAt()} : blockage;
}

void Scheduler::shedJobs(Time now)
{
    const int before = count(Phase::Queued);
    if (before == 0)
        return;
    while (m_jobs.nextDue(m_queueDeadlines) <= now)
        endJob(now, m_queueDeadlines.pop().ticket.job, Phase::Rejected, Status::QueueTimeout);
    while (count(Phase::Queued) - m_rule->slotsOnTheirWay() > m_client.queue.max)
        endJob(now, m_queue.enteredLast(), Phase::Rejected, Status::QueueFull);
    if (count(Phase::Queued) != before)
        m_rule->endRound(now, demand());
}

void Scheduler::closeRound(Time now, Blockage blockage)
{
    const int queued = count(Phase::Queued);
    if (queued > 0 && blockage != m_blockage) {
        m_blockage = blockage;
        m_events.record(
            Event::of(EventKind::GateChanged, now, blockage.until.count(), blockage.gate));
    }

    m_totals.peakInFlight = std::max(m_totals.peakInFlight, inFlight());
    m_totals.peakQueued = std::max(m_totals.peakQueued, queued);
    m_totals.peakTasks = std::max(m_totals.peakTasks,
                                  m_client.tasksAlive(m_openTasks, m_slotHolders, m_rule->limit()));
    m_totals.producerBlocked += now - std::min(now, m_queuedSince);
    m_queuedSince = queued > 0 ? now : kNever;

    m_wake = earliest(nextCommandAt(), count(Phase::Pending) > 0 ? nextDue(m_arrivals) : kNever,
                      m_jobs.nextDue(m_entries), m_jobs.nextDue(m_queueDeadlines),
                      m_jobs.nextDue(m_attemptDeadlines), queued > 0 ? blockage.until : kNever,
                      count(Phase::AwaitingRate) > 0 ? m_rate.opensAt() : kNever);
    m_ruleWake = m_rule->nextWake();
}

void Scheduler::arrive(Time now, const Timer &arrival)
{
    const JobId job = arrival.ticket.job;
    const Roster::Entry &entry = entryOf(job);
    const std::size_t rank = entry.rankOf(job);
    if (std::cmp_less(rank + 1, entry.group->count)) {
        m_arrivals.push({after(arrival.at, m_gaps.draw(entry.group->gapMs, job, 0, rank)),
                         {jobAt(indexOf(job) + 1)}});
    }

    if (m_jobs[job].phase != Phase::Pending)
        return; // Cancelled before it came.
    if (m_client.startDelay == Time() || m_jobs[job].bystander) {
        enqueue(now, job);
        return;
    }
    const Time until = now + m_client.startDelay;
    m_entries.push({until, move(now, job, Phase::Delayed, until.count())});
}

void Scheduler::enqueue(Time now, JobId job)
{
    if (m_jobs[job].bystander) {
        seekConnection(now, job);
        return;
    }
    const JobGroup &group = *entryOf(job).group;
    const Time deadline = after(now, group.queueTimeout.value_or(m_client.queueTimeout()));
    const Ticket ticket = move(now, job, Phase::Queued, deadline.count());
    if (m_rule->refusesNewJobs()) {
        endJob(now, job, Phase::Rejected, Status::PoolStopped);
        return;
    }
    m_queue.push(ticket, group.priority);
    if (deadline != kNever)
        m_queueDeadlines.push({deadline, ticket});
    m_rule->jobQueued(now, count(Phase::Queued));
}

void Scheduler::depart(Time now, JobId job)
{
    if (m_rate.isOn())
        m_events.record(Event::of(EventKind::TokenSpent, now, m_rate.spend(now).count()));
    seekConnection(now, job);
}

void Scheduler::seekConnection(Time now, JobId job)
{
    if (m_connections.tryTake(job))
        startAttempt(now, job);
    else
        m_connections.wait(move(now, job, Phase::AwaitingConnection));
}

void Scheduler::startAttempt(Time now, JobId job)
{
    const Roster::Entry &entry = entryOf(job);
    const std::uint32_t attempt = ++m_jobs[job].attempts;
    Request &request = m_actions.sends.emplace_back();
    request.id = {job, attempt};
    request.rank = entry.rankOf(job);
    request.bodyBytes = bodyBytes(entry, job, m_scenario.seed);
    if (const auto &service = entry.group->serviceMs) {
        request.service = service->sampleTime(
            {m_scenario.seed, number(job), attempt, Purpose::Service}, request.rank);
    }
    if (std::cmp_less_equal(attempt, entry.group->failFirst))
        request.status = Status::ServerError;

    const Phase phase = request.bodyBytes > 0 ? Phase::Sending : Phase::AwaitingReply;
    const Ticket ticket = move(now, job, phase, request.bodyBytes, attempt);
    if (m_client.timeout != kNever && !m_jobs[job].bystander)
        m_attemptDeadlines.push({now + m_client.timeout, ticket});
}

void Scheduler::endAttempt(Time now, JobId job, Status status)
{
    m_connections.release(job);
    m_events.record(Event::of(EventKind::AttemptEnded, now, 0, 0, number(job), code(status)));
    if (!m_jobs[job].bystander && status != Status::Cancelled)
        m_rule->attemptEnded(now, {job, status, m_jobs[job].tick, m_tick});
}

void Scheduler::retryOrEnd(Time now, const Reply &reply)
{
    const Job &job = m_jobs[reply.id.job];
    if (isSuccess(reply.status)) {
        endJob(now, reply.id.job, Phase::Ok, reply.status);
    } else if (isRetried(reply.status) && job.retriesUsed < m_client.retry.max && !job.bystander
               && !job.mayNotRetry) {
        backOff(now, reply);
    } else {
        endJob(now, reply.id.job, Phase::Failed, reply.status);
        if (m_client.stopOnError && !job.bystander)
            stopAfterFailure(now);
    }
}

void Scheduler::backOff(Time now, const Reply &reply)
{
    const RetrySettings &retry = m_client.retry;
    const JobId job = reply.id.job;
    const bool remembers = retry.jitter == Jitter::Decorrelated;
    const Time own =
        backoff(retry, ++m_jobs[job].retriesUsed, remembers ? m_lastBackoff[job] : Time(),
                {m_scenario.seed, number(job), reply.id.attempt, Purpose::Jitter});
    if (remembers)
        m_lastBackoff[job] = own;

    const Time asked = retry.obeyRetryAfter ? reply.retryAfter.value_or(Time()) : Time();
    const Time until = after(now, std::max(own, asked));
    if (!retry.holdSlot)
        m_rule->release(now, job);
    const Phase phase = retry.holdSlot ? Phase::BackingOffInSlot : Phase::BackingOff;
    m_entries.push({until, move(now, job, phase, until.count(), asked > own ? 1 : 0)});
}

void Scheduler::endJob(Time now, JobId job, Phase outcome, Status status)
{
    const bool holdsSlot = m_jobs[job].holdsSlot();
    const bool leaks = holdsSlot && outcome == Phase::Failed && m_rule->leaksOnFailure();
    move(now, job, outcome, leaks ? 1 : 0, code(status));
    if (holdsSlot && !leaks)
        m_rule->release(now, job);
    if (m_jobs[job].retriesUsed > 0)
        m_lastBackoff.erase(job);
}

Ticket Scheduler::move(Time now, JobId job, Phase phase, std::int64_t value, std::uint32_t code)
{
    Job &state = m_jobs[job];
    if (isOpen(phase) && !isOpen(state.phase)) {
        m_openFrom = std::min(m_openFrom, indexOf(job));
        m_openTo = std::max(m_openTo, indexOf(job) + 1);
    }
    if (!state.bystander) {
        m_openTasks += int{isOpen(phase)} - int{isOpen(state.phase)};
        m_slotHolders += int{needsSlot(phase)} - int{needsSlot(state.phase)};
    }
    --m_inPhase[static_cast<std::size_t>(state.phase)];
    ++m_inPhase[static_cast<std::size_t>(phase)];
    state.phase = phase;
    state.tick = ++m_tick;
    m_events.record(Event::of(EventKind::JobMoved, now, value, phase, number(job), code));
    return {job, state.tick};
}

} // namespace qs
