#include "built_in_caller.h"

#include "backoff.h"

namespace qs {

BuiltInCaller::BuiltInCaller(const CallerContext &context)
    : m_client(context.scenario.client), m_strategy(strategyOf(m_client)),
      m_seed(context.scenario.seed), m_index(context.client), m_workload(context.workload),
      m_jobs(m_workload.jobs()), m_attempts(context.attempts), m_events(context.events),
      m_slots(m_client.limit, m_events, m_index), m_rule(m_strategy.makeRule(m_client, m_slots)),
      m_queue(m_jobs, m_client.queue), m_connections(m_jobs, context.scenario.network.connections),
      m_rate(m_client.rate), m_budget(m_client.retry.budget, m_index, m_events),
      m_breaker(m_client.breaker, m_index, m_events)
{
    if (m_strategy.lendsObjects)
        m_pool = std::make_unique<ObjectPool>(context.scenario, m_index, m_slots, m_events);
    if (m_client.hedge.isOn())
        m_hedges = std::make_unique<Hedges>(m_client.hedge);
}

Totals BuiltInCaller::totals(Time now) const
{
    Totals totals = m_totals;
    totals.producerBlocked += now - std::min(now, m_queuedSince);
    if (m_client.spawn == Spawn::Eager)
        totals.producerBlocked = Time();
    return totals;
}

EndReason BuiltInCaller::causeOfTooManyEvents() const
{
    return m_pool && m_pool->keepsFailing() ? EndReason::PoolKeepsFailing
                                            : EndReason::TooManyEvents;
}

void BuiltInCaller::bodySent(Time now, AttemptId id)
{
    if (m_jobs[id.job].phase == Phase::Sending && !(m_hedges && m_hedges->isHedge(id))) {
        move(now, {.job = id.job,
                   .phase = Phase::AwaitingReply,
                   .attempt = shortNumber(id.attempt),
                   .bodyBytes = m_workload.bodyBytesOf(id.job)});
    }
}

void BuiltInCaller::attemptEnded(Time now, const Reply &reply, const AttemptStart &start)
{
    const JobId job = reply.id.job;
    assert(hasConnection(m_jobs[job].phase));
    const bool hasHedges = m_hedges && m_hedges->noteEnd(job);
    releaseConnection(now, job);
    if (reply.needsResend && m_breaker.isClosed() && !m_jobs[job].mayNotRetry) {
        m_entries.push({now, move(now, {job, Phase::BackingOffInSlot, now})});
        return;
    }
    if (!m_jobs[job].bystander) {
        m_rule->notice(now, AttemptFinished{reply.status, start.order, m_attempts.startedSoFar(),
                                            now - start.at});
        if (m_pool && !isSuccess(reply.status))
            m_pool->noteFailure(job);
        m_budget.count(now, reply.status);
        m_breaker.noteEnd(now, start.order, reply.status);
    }

    if (isSuccess(reply.status)) {
        if (hasHedges)
            abortAttempts(now, job);
        endJob(now, job, Phase::Ok, reply.status);
    } else if (!hasHedges) {
        retryOrFail(now, reply);
    }
}

void BuiltInCaller::retryOrFail(Time now, const Reply &reply)
{
    const JobId id = reply.id.job;
    const Job &job = m_jobs[id];
    if (isRetried(reply.status) && job.retriesUsed < m_client.retry.max && !job.bystander
        && !job.mayNotRetry) {
        if (m_budget.allowsRetry()) {
            backOff(now, reply);
            return;
        }
        m_events.record({now, RetryRefused{id}});
    }
    endJob(now, id, Phase::Failed, reply.status);
    if (m_client.stopOnError && !job.bystander)
        stopAfterFailure(now);
}

void BuiltInCaller::beginRound(Time now)
{
    if (m_pool)
        m_pool->finishWork(now);
}

Outlook BuiltInCaller::finishRound(Time now)
{
    handOnConnections(now);
    enterJobs(now);
    const Blockage blockage = admit(now);
    shedJobs(now);
    if (m_hedges)
        startHedges(now);
    noteRound(now, blockage);
    assert(m_slots.inUse() == m_slotHolders + m_leakedSlots);
    return outlook(now, blockage);
}

// Before any newcomer asks for one, since those in line came first.
void BuiltInCaller::handOnConnections(Time now)
{
    while (m_connections.hasFreed()) {
        const JobId job = m_connections.handOn();
        if (job != JobId::None)
            isStoppedByBreaker(now, job) ? releaseConnection(now, job) : startAttempt(now, job);
    }
}

void BuiltInCaller::enterJobs(Time now)
{
    const OrderedQueue<Timer> &arrivals = m_workload.arrivals(m_index);
    while (std::min(nextDue(arrivals), m_jobs.nextDue(m_entries)) <= now) {
        if (m_entries.empty() || (!arrivals.empty() && arrivals.top() < m_entries.top())) {
            arrive(now, m_workload.takeArrival(m_index));
            continue;
        }
        const JobId job = m_entries.pop().ticket.job;
        if (m_jobs[job].phase == Phase::BackingOffInSlot)
            m_retriesInSlot.push(move(now, {job, Phase::AwaitingRate}));
        else
            enqueue(now, job);
    }
}

Blockage BuiltInCaller::slotBlockage(Time now) const
{
    const Blockage blockage = m_rule->blockage(now);
    return blockage.gate == Gate::Open && m_pool ? m_pool->blockage(now) : blockage;
}

// A freed slot is refilled in the same instant, so none idles while a job may start.
Blockage BuiltInCaller::admit(Time now)
{
    while (m_jobs.hasWaiting(m_retriesInSlot) && m_rate.allows(now)) {
        if (const JobId job = m_retriesInSlot.front().job; !isStoppedByBreaker(now, job))
            depart(now, job);
    }

    while (queued() > 0 && m_pool && m_pool->refusesWaitingJobs())
        endJob(now, m_queue.first(), Phase::Rejected, Status::PoolStopped);
    while (queued() > 0 && !m_held && m_rate.allows(now) && slotBlockage(now).gate == Gate::Open) {
        const JobId job = m_queue.first();
        if (isStoppedByBreaker(now, job))
            continue;
        takeSlot(now, job);
        depart(now, job);
    }
    tellDemand(now);

    if (queued() == 0)
        return {};
    if (m_held)
        return {Gate::Held};
    const Blockage blockage = slotBlockage(now);
    assert(!m_strategy.refillsAtOnce || m_client.fault == Fault::LateClaim || !m_slots.hasFree()
           || !m_rate.allows(now));
    return blockage.gate == Gate::Open ? Blockage{Gate::Rate, m_rate.opensAt()} : blockage;
}

void BuiltInCaller::tellDemand(Time now)
{
    if (queued() == 0)
        m_rule->notice(now, QueueEmpty());
    if (m_pool)
        m_pool->meetDemand(now, {queued(), m_held});
}

void BuiltInCaller::shedJobs(Time now)
{
    const int before = queued();
    if (before == 0)
        return;
    while (m_jobs.nextDue(m_queueDeadlines) <= now)
        endJob(now, m_queueDeadlines.pop().ticket.job, Phase::Rejected, Status::QueueTimeout);
    while (queued() - (m_pool ? m_pool->objectsOnTheirWay() : 0) > m_client.queue.max)
        endJob(now, m_queue.enteredLast(), Phase::Rejected, Status::QueueFull);
    if (queued() != before)
        tellDemand(now);
}

void BuiltInCaller::noteRound(Time now, Blockage blockage)
{
    if (queued() > 0 && blockage != m_blockage) {
        m_blockage = blockage;
        m_events.record({now, GateChanged{blockage.gate, blockage.until, m_index}});
    }
    m_totals.peakQueued = std::max(m_totals.peakQueued, queued());
    m_totals.peakTasks = std::max(m_totals.peakTasks, tasks());
    m_totals.producerBlocked += now - std::min(now, m_queuedSince);
    m_queuedSince = queued() > 0 ? now : kNever;
}

Outlook BuiltInCaller::outlook(Time now, Blockage blockage)
{
    const Time wake =
        earliest(m_workload.nextArrivalAt(m_index), m_hedges ? nextHedgeAt(now) : kNever,
                 m_jobs.nextDue(m_entries), m_jobs.nextDue(m_queueDeadlines),
                 queued() > 0 ? blockage.until : kNever,
                 count(Phase::AwaitingRate) > 0 ? m_rate.opensAt() : kNever);
    // The pool's own timers keep a run going only while a job could use an object.
    const Time poolWake = m_pool ? m_pool->nextWake() : kNever;
    const bool awaitsPool = queued() > 0 && !m_held && poolWake != kNever;
    return {.nextWake = earliest(wake, poolWake),
            .isIdle = wake == kNever && !awaitsPool,
            .queued = queued(),
            .tasks = tasks()};
}

void BuiltInCaller::arrive(Time now, JobId job)
{
    if (m_jobs[job].phase != Phase::Pending)
        return; // Cancelled before it came.
    if (m_client.startDelay == Time() || m_jobs[job].bystander) {
        enqueue(now, job);
        return;
    }
    const Time until = now + m_client.startDelay;
    m_entries.push({until, move(now, {job, Phase::Delayed, until})});
}

void BuiltInCaller::enqueue(Time now, JobId job)
{
    if (m_jobs[job].bystander) {
        seekConnection(now, job);
        return;
    }
    const JobGroup &group = m_workload.groupOf(job);
    const Time patience =
        group.queueTimeout.value_or(m_client.queue.timeout.value_or(m_strategy.queueTimeout));
    const Time deadline = after(now, patience);
    const Ticket ticket = move(now, {job, Phase::Queued, deadline});
    if (m_pool && m_pool->refusesNewJobs()) {
        endJob(now, job, Phase::Rejected, Status::PoolStopped);
        return;
    }
    m_queue.push(ticket, group.priority);
    if (deadline != kNever)
        m_queueDeadlines.push({deadline, ticket});
    if (queued() == 1)
        m_rule->notice(now, QueueFormed());
}

void BuiltInCaller::takeSlot(Time now, JobId job)
{
    m_slots.take();
    assert(m_slots.inUse() <= m_slots.highestLimit() || m_client.fault == Fault::LateClaim);
    m_rule->notice(now, SlotTaken());
    if (m_pool)
        m_pool->lend(now, job);
}

void BuiltInCaller::releaseSlot(Time now, JobId job)
{
    m_slots.release();
    m_rule->notice(now, SlotFreed());
    if (m_pool)
        m_pool->takeBack(now, job);
}

void BuiltInCaller::depart(Time now, JobId job)
{
    spendToken(now);
    seekConnection(now, job);
}

void BuiltInCaller::spendToken(Time now)
{
    if (m_rate.isOn())
        m_events.record({now, TokenSpent{m_rate.spend(now), m_index}});
}

void BuiltInCaller::releaseConnection(Time now, JobId job)
{
    const std::uint32_t host = m_workload.hostOf(job);
    m_connections.release(host);
    if (m_hedges)
        m_hedges->noteFreed(now, host);
}

void BuiltInCaller::seekConnection(Time now, JobId job)
{
    const std::uint32_t host = m_workload.hostOf(job);
    if (m_connections.tryTake(host))
        startAttempt(now, job);
    else
        m_connections.wait(host, move(now, {job, Phase::AwaitingConnection}));
}

void BuiltInCaller::startAttempt(Time now, JobId job)
{
    const Request request = m_workload.requestFor({job, ++m_jobs[job].attempts});
    m_attempts.start(now, request, m_jobs[job].bystander ? kNever : after(now, m_client.timeout));
    if (!m_jobs[job].bystander) {
        m_breaker.noteStart(now, m_attempts.startedSoFar());
        if (m_hedges)
            m_hedges->noteFirst(now, request.id);
    }
    move(now, {.job = job,
               .phase = request.bodyBytes > 0 ? Phase::Sending : Phase::AwaitingReply,
               .attempt = shortNumber(request.id.attempt),
               .bodyBytes = request.bodyBytes});
}

void BuiltInCaller::backOff(Time now, const Reply &reply)
{
    const RetrySettings &retry = m_client.retry;
    const JobId job = reply.id.job;
    const bool remembers = retry.jitter == Jitter::Decorrelated;
    const Time own =
        backoff(retry, ++m_jobs[job].retriesUsed, remembers ? m_lastBackoff[job] : Time(),
                {m_seed, number(job), reply.id.attempt, Purpose::Jitter});
    if (remembers)
        m_lastBackoff[job] = own;

    const Time asked = retry.obeyRetryAfter ? reply.retryAfter.value_or(Time()) : Time();
    const Time until = after(now, std::max(own, asked));
    if (!retry.holdSlot)
        releaseSlot(now, job);
    const Phase phase = retry.holdSlot ? Phase::BackingOffInSlot : Phase::BackingOff;
    m_entries.push({until, move(now, {job, phase, until, asked > own})});
}

void BuiltInCaller::endJob(Time now, JobId job, Phase outcome, Status status)
{
    assert(hasEnded(outcome) && !hasEnded(m_jobs[job].phase));
    const bool holdsSlot = m_jobs[job].holdsSlot();
    const bool leaks =
        holdsSlot && outcome == Phase::Failed && m_client.fault == Fault::LeakOnError;
    move(now, {.job = job, .phase = outcome, .status = status, .leakedSlot = leaks});
    if (leaks)
        ++m_leakedSlots;
    else if (holdsSlot)
        releaseSlot(now, job);
    if (m_jobs[job].retriesUsed > 0)
        m_lastBackoff.erase(job);
}

Ticket BuiltInCaller::move(Time now, const JobMoved &move)
{
    const Job &job = m_jobs[move.job];
    assert(job.phase != Phase::Ok);
    if (m_hedges && !needsSlot(move.phase))
        m_hedges->forget(move.job);
    if (!job.bystander) {
        m_openTasks += int{isOpen(move.phase)} - int{isOpen(job.phase)};
        m_slotHolders += int{needsSlot(move.phase)} - int{needsSlot(job.phase)};
    }
    --m_inPhase[static_cast<std::size_t>(job.phase)];
    ++m_inPhase[static_cast<std::size_t>(move.phase)];
    return m_workload.move(now, move);
}

} // namespace qs
