#include "built_in_caller.h"

#include "backoff.h"

namespace qs {

BuiltInCaller::BuiltInCaller(const CallerContext &context)
    : m_client(context.scenario.client), m_workload(context.workload),
      m_arrivals(m_workload.arrivals(context.client)), m_attempts(context.attempts),
      m_queueTimeout(m_client.queue.timeout.value_or(strategyOf(m_client).queueTimeout)),
      m_index(context.client),
      m_refillsAtOnce(strategyOf(m_client).refillsAtOnce && m_client.fault != Fault::LateClaim),
      m_slots(m_client.limit, context.events, m_index), m_events(context.events),
      m_seed(context.scenario.seed)
{
    const Strategy &strategy = strategyOf(m_client);
    if (strategy.makeRule != nullptr)
        m_rule = strategy.makeRule(m_client, m_slots);
    if (strategy.lendsObjects)
        m_pool = std::make_unique<ObjectPool>(context.scenario, m_index, m_slots, m_events);
    if (const int perHost = context.scenario.network.connections; perHost != kUnlimited)
        m_connections = std::make_unique<Connections>(jobs(), perHost);
    if (m_client.rate.isOn())
        m_rate = std::make_unique<RateLimiter>(m_client.rate);
    if (m_client.retry.budget.isOn())
        m_budget = std::make_unique<RetryBudget>(m_client.retry.budget, m_index, m_events);
    if (m_client.breaker.isOn())
        m_breaker = std::make_unique<Breaker>(m_client.breaker, m_index, m_events);
    if (m_client.hedge.isOn())
        m_hedges = std::make_unique<Hedges>(m_client.hedge);
    if (m_client.parts.isOn()) {
        m_parts = std::make_unique<Parts>();
        m_hasTimers = true;
    }
}

Totals BuiltInCaller::totals(Time now) const
{
    Totals totals{.peakQueued = m_peakQueued, .peakTasks = m_peakTasks};
    if (m_client.spawn != Spawn::Eager)
        totals.producerBlocked = m_producerBlocked + now - std::min(now, m_queuedSince);
    return totals;
}

EndReason BuiltInCaller::causeOfTooManyEvents() const
{
    return m_pool && m_pool->keepsFailing() ? EndReason::PoolKeepsFailing
                                            : EndReason::TooManyEvents;
}

void BuiltInCaller::bodySent(Time now, AttemptId id)
{
    if (jobs()[id.job].phase == Phase::InParts) {
        movePart(now, {id.job, partsOf(id.job).partOfAttempt(id.attempt), Phase::AwaitingReply});
    } else if (jobs()[id.job].phase == Phase::Sending && !(m_hedges && m_hedges->isHedge(id))) {
        move(now, {.job = id.job,
                   .phase = Phase::AwaitingReply,
                   .attempt = shortNumber(id.attempt),
                   .bodyBytes = m_workload.bodyBytesOf(id.job)});
    }
}

[[gnu::flatten]] void BuiltInCaller::attemptEnded(Time now, const Reply &reply,
                                                  const AttemptStart &start)
{
    const JobId job = reply.id.job;
    if (!hasConnection(jobs()[job].phase)) {
        partEnded(now, reply, start);
        return;
    }
    const bool hasHedges = m_hedges && m_hedges->noteEnd(job);
    releaseConnection(now, job);
    if (reply.needsResend && isBreakerClosed() && !jobs()[job].mayNotRetry) {
        delay(now, {job, Phase::BackingOffInSlot, now});
        return;
    }
    if (!jobs()[job].bystander)
        noteOutcome(now, reply, start);

    if (isSuccess(reply.status)) {
        if (hasHedges)
            abortAttempts(now, job);
        endJob(now, job, Phase::Ok, reply.status);
    } else if (!hasHedges) {
        retryOrFail(now, reply);
    }
}

void BuiltInCaller::noteOutcome(Time now, const Reply &reply, const AttemptStart &start)
{
    tellRule(now,
             AttemptFinished{reply.status, start.order, m_attempts.startedSoFar(), now - start.at});
    if (m_pool && !isSuccess(reply.status))
        m_pool->noteFailure(reply.id.job);
    if (m_budget)
        m_budget->count(now, reply.status);
    if (m_breaker)
        m_breaker->noteEnd(now, start.order, reply.status);
}

[[gnu::noinline]] void BuiltInCaller::retryOrFail(Time now, const Reply &reply)
{
    mayRetry(now, reply, jobs()[reply.id.job].retriesUsed) ? backOff(now, reply) : fail(now, reply);
}

bool BuiltInCaller::mayRetry(Time now, const Reply &reply, int retriesUsed)
{
    const Job &job = jobs()[reply.id.job];
    const bool mayPass =
        isRetried(reply.status) || reply.isTransient || code(reply.status) == m_client.retry.alsoOn;
    if (!mayPass || retriesUsed >= m_client.retry.max || job.bystander || job.mayNotRetry)
        return false;
    if (!m_budget || m_budget->allowsRetry())
        return true;
    m_events.record(now, RetryRefused{reply.id.job});
    return false;
}

void BuiltInCaller::fail(Time now, const Reply &reply)
{
    endJob(now, reply.id.job, Phase::Failed, reply.status);
    if (m_client.stopOnError && !jobs()[reply.id.job].bystander)
        stopAfterFailure(now);
}

void BuiltInCaller::beginRound(Time now)
{
    if (m_pool)
        m_pool->finishWork(now);
}

[[gnu::flatten]] Outlook BuiltInCaller::finishRound(Time now)
{
    if (m_connections)
        handOnConnections(now);
    enterJobs(now);
    const Blockage blockage = admit(now);
    if (queued() > m_client.queue.max || (m_hasTimers && nextDue(m_queueDeadlines) <= now))
        shedJobs(now);
    if (m_hedges)
        startHedges(now);
    noteQueue(now, blockage);
    assert(m_slots.inUse() == m_counts.inSlot + m_leakedSlots);
    const Outlook next = outlook(now);
    m_peakTasks = std::max(m_peakTasks, next.tasks);
    return next;
}

// Before any newcomer asks for one, since those that wait came first.
[[gnu::noinline]] void BuiltInCaller::handOnConnections(Time now)
{
    while (m_connections->hasFreed()) {
        const JobId job = m_connections->handOn();
        if (job == JobId::None)
            return;
        if (jobs()[job].phase == Phase::InParts)
            connectPart(now, job);
        else
            isStoppedByBreaker(now, job) ? releaseConnection(now, job) : startAttempt(now, job);
    }
}

// Arrivals, and the ends of start delays and backoffs, in one order.
void BuiltInCaller::enterJobs(Time now)
{
    for (;;) {
        if (m_hasTimers && isDelayNext(now))
            endDelay(now, m_delays.pop().ticket.job);
        else if (nextDue(m_arrivals) <= now)
            arrive(now, m_workload.takeArrival(m_index));
        else
            return;
    }
}

bool BuiltInCaller::isDelayNext(Time now)
{
    return jobs().nextDue(m_delays) <= now && !(m_arrivals.top() < m_delays.top());
}

Blockage BuiltInCaller::queueBlockage(Time now) const
{
    if (m_held)
        return {Gate::Held};
    Blockage blockage = m_rule ? m_rule->blockage(now) : windowBlockage(m_slots);
    if (blockage.gate == Gate::Open && m_pool)
        blockage = m_pool->blockage(now);
    if (blockage.gate == Gate::Open && !rateAllows(now))
        blockage = {Gate::Rate, m_rate->opensAt()};
    return blockage;
}

[[gnu::noinline]] void BuiltInCaller::resumeInSlots(Time now)
{
    while (jobs().hasWaiting(m_retriesInSlot) && rateAllows(now)) {
        if (const JobId job = m_retriesInSlot.front().job; !isStoppedByBreaker(now, job))
            depart(now, job);
    }
    if (m_parts)
        resumeParts(now);
}

// A freed slot is refilled in the same instant, so none idles while a job may start.
Blockage BuiltInCaller::admit(Time now)
{
    if (m_hasTimers && (m_parts || !m_retriesInSlot.empty()))
        resumeInSlots(now);
    while (m_pool && m_pool->refusesWaitingJobs() && queued() > 0)
        reject(now, m_queue.takeFirst(jobs()), Status::PoolStopped);
    Blockage blockage;
    while (queued() > 0) {
        blockage = queueBlockage(now);
        if (blockage.gate != Gate::Open) {
            assert(!m_refillsAtOnce || !m_slots.hasFree() || m_held || !rateAllows(now));
            break;
        }
        const JobId job = m_queue.takeFirst(jobs());
        if (isStoppedByBreaker(now, job))
            continue;
        takeSlot(now, job);
        if (!m_parts || !beginParts(now, job))
            depart(now, job);
    }
    tellDemand(now);
    // The pool may just have begun to make or check an object.
    return m_pool && queued() > 0 ? queueBlockage(now) : blockage;
}

void BuiltInCaller::tellDemand(Time now)
{
    if (queued() == 0)
        tellRule(now, QueueEmpty());
    if (m_pool)
        m_pool->meetDemand(now, {queued(), m_held});
}

[[gnu::noinline]] void BuiltInCaller::shedJobs(Time now)
{
    const int before = queued();
    while (jobs().nextDue(m_queueDeadlines) <= now)
        reject(now, m_queueDeadlines.pop().ticket.job, Status::QueueTimeout);
    while (queued() - (m_pool ? m_pool->objectsOnTheirWay() : 0) > m_client.queue.max)
        reject(now, m_queue.enteredLast(jobs()), Status::QueueFull);
    if (queued() != before)
        tellDemand(now);
}

void BuiltInCaller::noteQueue(Time now, Blockage blockage)
{
    if (queued() == 0) {
        if (m_queuedSince != kNever)
            m_producerBlocked += now - std::exchange(m_queuedSince, kNever);
        return;
    }
    m_queuedSince = earliest(m_queuedSince, now);
    m_peakQueued = std::max(m_peakQueued, queued());
    if (blockage != m_blockage) {
        m_blockage = blockage;
        m_events.record(now, GateChanged{blockage.gate, blockage.until, m_index});
    }
}

Outlook BuiltInCaller::outlook(Time now)
{
    Time wake = m_hasTimers ? nextTimerAt() : kNever;
    if (m_workload.hasPendingJobs())
        wake = earliest(wake, nextDue(m_arrivals));
    if (queued() > 0)
        wake = earliest(wake, m_blockage.until);
    if (m_hedges)
        wake = earliest(wake, nextHedgeAt(now));

    Outlook outlook{
        .nextWake = wake, .isIdle = wake == kNever, .queued = queued(), .tasks = tasks()};
    if (m_pool && m_pool->nextWake() != kNever) {
        outlook.nextWake = earliest(wake, m_pool->nextWake());
        // The pool's own timers keep a run going only while a job could use an object.
        outlook.isIdle = outlook.isIdle && (queued() == 0 || m_held);
    }
    return outlook;
}

[[gnu::noinline]] Time BuiltInCaller::nextTimerAt()
{
    Time next = earliest(jobs().nextDue(m_delays), jobs().nextDue(m_queueDeadlines));
    if (m_rate && jobs().hasWaiting(m_retriesInSlot))
        next = earliest(next, m_rate->opensAt());
    if (m_parts)
        return earliest(next, nextPartAt());
    m_hasTimers = !m_delays.empty() || !m_queueDeadlines.empty() || !m_retriesInSlot.empty();
    return next;
}

void BuiltInCaller::arrive(Time now, JobId job)
{
    if (jobs()[job].phase != Phase::Pending)
        return; // Cancelled before it came.
    if (m_client.startDelay == Time() || jobs()[job].bystander) {
        enqueue(now, job);
        return;
    }
    delay(now, {job, Phase::Delayed, now + m_client.startDelay});
}

[[gnu::noinline]] void BuiltInCaller::delay(Time now, const JobMoved &wait)
{
    m_delays.push({wait.until, move(now, wait)});
    m_hasTimers = true;
}

[[gnu::noinline]] void BuiltInCaller::endDelay(Time now, JobId job)
{
    if (jobs()[job].phase == Phase::BackingOffInSlot)
        m_retriesInSlot.push(move(now, {job, Phase::AwaitingRate}));
    else
        enqueue(now, job);
}

void BuiltInCaller::enqueue(Time now, JobId job)
{
    if (jobs()[job].bystander) {
        seekConnection(now, job);
        return;
    }
    const JobGroup &group = m_workload.groupOf(job);
    const Time deadline = after(now, group.queueTimeout.value_or(m_queueTimeout));
    const Ticket ticket = move(now, {job, Phase::Queued, deadline});
    if (m_pool && m_pool->refusesNewJobs()) {
        reject(now, job, Status::PoolStopped);
        return;
    }
    m_queue.push(ticket, group.priority, m_client.queue);
    if (deadline != kNever) {
        m_queueDeadlines.push({deadline, ticket});
        m_hasTimers = true;
    }
    if (queued() == 1)
        tellRule(now, QueueFormed());
}

void BuiltInCaller::takeSlot(Time now, JobId job)
{
    m_slots.take();
    assert(m_slots.inUse() <= m_slots.highestLimit() || m_client.fault == Fault::LateClaim);
    tellRule(now, SlotTaken());
    if (m_pool)
        m_pool->lend(now, job);
}

void BuiltInCaller::releaseSlot(Time now, JobId job)
{
    m_slots.release();
    tellRule(now, SlotFreed());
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
    if (m_rate)
        m_events.record(now, TokenSpent{m_rate->spend(now), m_index});
}

bool BuiltInCaller::tryTakeConnection(JobId job)
{
    return !m_connections || m_connections->tryTake(m_workload.hostOf(job));
}

void BuiltInCaller::releaseConnection(Time now, JobId job)
{
    if (!m_connections)
        return;
    const std::uint32_t host = m_workload.hostOf(job);
    m_connections->release(host);
    if (m_hedges)
        m_hedges->noteFreed(now, host);
}

void BuiltInCaller::seekConnection(Time now, JobId job)
{
    if (tryTakeConnection(job))
        startAttempt(now, job);
    else
        m_connections->wait(m_workload.hostOf(job), move(now, {job, Phase::AwaitingConnection}));
}

void BuiltInCaller::startAttempt(Time now, JobId job)
{
    Job &state = jobs()[job];
    const bool isBystander = state.bystander;
    const Request request = m_workload.requestFor({job, ++state.attempts});
    m_attempts.start(now, request, isBystander ? kNever : after(now, m_client.timeout));
    if (m_breaker && !isBystander)
        m_breaker->noteStart(now, m_attempts.startedSoFar());
    if (m_hedges && !isBystander)
        m_hedges->noteFirst(now, request.id);
    move(now, {.job = job,
               .phase = request.bodyBytes > 0 ? Phase::Sending : Phase::AwaitingReply,
               .attempt = shortNumber(request.id.attempt),
               .bodyBytes = request.bodyBytes});
}

JobMoved BuiltInCaller::waitToRetry(Time now, const Reply &reply, int retry,
                                    Time &lastBackoff) const
{
    const JobId job = reply.id.job;
    lastBackoff = backoff(m_client.retry, retry, lastBackoff,
                          {m_seed, number(job), reply.id.attempt, Purpose::Jitter});
    const Time asked = m_client.retry.obeyRetryAfter ? reply.retryAfter.value_or(Time()) : Time();
    return {job, Phase::BackingOffInSlot, after(now, std::max(lastBackoff, asked)),
            asked > lastBackoff};
}

void BuiltInCaller::backOff(Time now, const Reply &reply)
{
    const JobId job = reply.id.job;
    Time forgotten{};
    JobMoved wait =
        waitToRetry(now, reply, ++jobs()[job].retriesUsed,
                    m_client.retry.jitter == Jitter::Decorrelated ? m_lastBackoff[job] : forgotten);
    if (!m_client.retry.holdSlot) {
        releaseSlot(now, job);
        wait.phase = Phase::BackingOff;
    }
    delay(now, wait);
}

[[gnu::noinline]] void BuiltInCaller::reject(Time now, JobId job, Status status)
{
    if (jobs()[job].phase == Phase::InParts)
        endParts(now, job);
    endJob(now, job, Phase::Rejected, status);
}

void BuiltInCaller::endJob(Time now, JobId job, Phase outcome, Status status)
{
    assert(hasEnded(outcome) && !hasEnded(jobs()[job].phase));
    const bool holdsSlot = jobs()[job].holdsSlot();
    const bool leaks =
        holdsSlot && outcome == Phase::Failed && m_client.fault == Fault::LeakOnError;
    move(now, {.job = job, .phase = outcome, .status = status, .leakedSlot = leaks});
    if (leaks)
        ++m_leakedSlots;
    else if (holdsSlot)
        releaseSlot(now, job);
    if (m_client.retry.jitter == Jitter::Decorrelated)
        m_lastBackoff.erase(job);
}

Ticket BuiltInCaller::move(Time now, const JobMoved &move)
{
    if (m_hedges && !needsSlot(move.phase))
        m_hedges->forget(move.job);
    const Job &job = jobs()[move.job];
    assert(job.phase != Phase::Ok);
    if (!job.bystander)
        recount(job.phase, move.phase);
    return m_workload.move(now, move);
}

void BuiltInCaller::recount(Phase from, Phase to)
{
    static constexpr auto kOfOneJob = [] {
        std::array<Counts, kPhaseCount> counts;
        for (std::size_t index = 0; index < kPhaseCount; ++index) {
            const auto phase = static_cast<Phase>(index);
            counts[index] = {int{phase == Phase::Queued}, int{isOpen(phase)},
                             int{needsSlot(phase)}};
        }
        return counts;
    }();
    const Counts &before = kOfOneJob[static_cast<std::size_t>(from)];
    const Counts &after = kOfOneJob[static_cast<std::size_t>(to)];
    m_counts.queued += after.queued - before.queued;
    m_counts.open += after.open - before.open;
    m_counts.inSlot += after.inSlot - before.inSlot;
}

} // namespace qs
