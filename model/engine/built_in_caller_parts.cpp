#include "built_in_caller.h"

// How the built-in caller sends a job in parts. The job keeps its slot and its phase, and each part
// goes through rate, connection and retry as a whole job would.

namespace qs {

void BuiltInCaller::findBegunPartsWith(BegunPartsFinder finder)
{
    if (m_parts)
        m_parts->findBegun = std::move(finder);
}

// An active part is left to its own attempt, whose end tells.
void BuiltInCaller::noteStoredParts(Time now, JobId job, const std::vector<bool> &stored)
{
    if (jobs()[job].phase != Phase::InParts)
        return;
    JobParts &parts = partsOf(job);
    for (int count = 1; count <= parts.layout().count(); ++count) {
        const auto part = static_cast<PartNumber>(count);
        if (parts.find(part) == nullptr && parts.isStored(part) != stored[part - 1])
            movePart(now, {job, part, stored[part - 1] ? Phase::Ok : Phase::Pending});
    }
}

[[gnu::noinline]] bool BuiltInCaller::beginParts(Time now, JobId job)
{
    const BegunParts begun = (m_parts->findBegun ? m_parts->findBegun(job) : std::nullopt)
                                 .value_or(BegunParts{m_client.parts.size()});
    const auto layout = PartLayout::of(m_workload.bodyBytesOf(job), begun.partBytes);
    if (layout.isWhole())
        return false;
    m_parts->jobs.emplace(job, JobParts(layout));
    m_events.record(now, PartsPlanned{job, layout.partBytes});
    move(now, {.job = job, .phase = Phase::InParts, .bodyBytes = layout.bodyBytes});
    for (const PartNumber part : begun.stored)
        movePart(now, {job, part, Phase::Ok});
    takeParts(now, job);
    return true;
}

// Those that have waited come first.
[[gnu::noinline]] void BuiltInCaller::resumeParts(Time now)
{
    Parts &parts = *m_parts;
    const auto isCurrent = [this](const Parts::Waiting &waiting) {
        return jobs().isCurrent(waiting.ticket);
    };
    for (; !parts.awaitingRate.empty() && rateAllows(now); parts.awaitingRate.pop()) {
        if (const Parts::Waiting waiting = parts.awaitingRate.front(); isCurrent(waiting))
            sendPart(now, waiting.ticket.job, waiting.part);
    }
    while (nextDue(parts.backingOff) <= now) {
        if (const Parts::Waiting waiting = parts.backingOff.pop(); isCurrent(waiting))
            sendPart(now, waiting.ticket.job, waiting.part);
    }
    for (; jobs().hasWaiting(parts.withRoom); parts.withRoom.pop())
        takeParts(now, parts.withRoom.front().job);
}

Time BuiltInCaller::nextPartAt()
{
    Parts &parts = *m_parts;
    parts.backingOff.skipStale(
        [this](const Parts::Waiting &waiting) { return jobs().isCurrent(waiting.ticket); });
    while (!parts.awaitingRate.empty() && !jobs().isCurrent(parts.awaitingRate.front().ticket))
        parts.awaitingRate.pop();
    return earliest(nextDue(parts.backingOff),
                    parts.awaitingRate.empty() ? kNever : m_rate->opensAt());
}

void BuiltInCaller::takeParts(Time now, JobId job)
{
    while (std::ssize(partsOf(job).active()) < m_client.parts.atOnce) {
        const PartNumber part = partsOf(job).nextToSend();
        if (part == 0 || !sendPart(now, job, part))
            return;
    }
}

bool BuiltInCaller::sendPart(Time now, JobId job, PartNumber part)
{
    if (!rateAllows(now)) {
        movePart(now, {job, part, Phase::AwaitingRate});
        m_parts->awaitingRate.push({now, jobs().ticket(job), part});
        return true;
    }
    if (isPartStoppedByBreaker(now, job, part))
        return false;
    spendToken(now);
    if (tryTakeConnection(job)) {
        startPart(now, job, part);
    } else {
        movePart(now, {job, part, Phase::AwaitingConnection});
        m_connections->wait(m_workload.hostOf(job), jobs().ticket(job));
    }
    return true;
}

void BuiltInCaller::connectPart(Time now, JobId job)
{
    const PartNumber part = partsOf(job).longestWaiting();
    isPartStoppedByBreaker(now, job, part) ? releaseConnection(now, job)
                                           : startPart(now, job, part);
}

// A part that is in flight may be the breaker's trial, so the job waits to see how that ends.
bool BuiltInCaller::isPartStoppedByBreaker(Time now, JobId job, PartNumber part)
{
    if (!m_breaker || m_breaker->allows(now))
        return false;
    if (!partsOf(job).hasPartInFlight())
        reject(now, job, Status::BreakerOpen);
    else if (partsOf(job).find(part) != nullptr)
        movePart(now, {job, part, Phase::Pending});
    return true;
}

void BuiltInCaller::startPart(Time now, JobId job, PartNumber part)
{
    Request request = m_workload.requestFor({job, ++jobs()[job].attempts});
    request.part = part;
    request.bodyBytes = partsOf(job).layout().bytesOf(part);
    m_attempts.startExtra(now, request, after(now, m_client.timeout));
    if (m_breaker)
        m_breaker->noteStart(now, m_attempts.startedSoFar());
    movePart(now, {.job = job, .part = part, .phase = Phase::Sending, .bytes = request.bodyBytes});
    partsOf(job).find(part)->attempt = request.id.attempt;
}

[[gnu::noinline]] void BuiltInCaller::partEnded(Time now, const Reply &reply,
                                                const AttemptStart &start)
{
    const JobId job = reply.id.job;
    const PartNumber part = partsOf(job).partOfAttempt(reply.id.attempt);
    releaseConnection(now, job);
    m_parts->withRoom.push(jobs().ticket(job));
    if (reply.needsResend && isBreakerClosed() && !jobs()[job].mayNotRetry) {
        movePart(now, {job, part, Phase::Pending});
        return;
    }
    noteOutcome(now, reply, start);

    JobParts &parts = partsOf(job);
    if (isSuccess(reply.status)) {
        movePart(now, {job, part, Phase::Ok});
        if (parts.isComplete()) {
            endParts(now, job);
            endJob(now, job, Phase::Ok, reply.status);
        }
    } else if (JobParts::Retries &retries = parts.retriesOf(part);
               mayRetry(now, reply, retries.used)) {
        const Time until = waitToRetry(now, reply, ++retries.used, retries.lastBackoff).until;
        movePart(now, {job, part, Phase::BackingOffInSlot, until});
        m_parts->backingOff.push({until, jobs().ticket(job), part});
    } else {
        movePart(now, {job, part, Phase::Failed});
        endParts(now, job);
        fail(now, reply);
    }
}

[[gnu::noinline]] void BuiltInCaller::endParts(Time now, JobId job)
{
    const std::vector<JobParts::Active> &active = partsOf(job).active();
    while (!active.empty()) {
        const JobParts::Active part = active.front();
        if (hasConnection(part.phase))
            abortAttempt(now, {job, part.attempt});
        movePart(now, {job, part.number, Phase::Cancelled});
    }
    m_parts->jobs.erase(job);
}

void BuiltInCaller::movePart(Time now, const PartMoved &move)
{
    partsOf(move.job).move(move.part, move.phase);
    m_events.record(now, move);
}

} // namespace qs
