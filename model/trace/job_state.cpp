#include "job_state.h"

#include <algorithm>

namespace qs {
namespace {

void applyMove(JobState &job, Time at, const JobMoved &move)
{
    job.phase = move.phase;
    job.since = at;
    job.until = kNever;
    job.arrived = std::min(job.arrived, at);

    if (move.startsAttempt()) {
        job.attempt += 1 + std::exchange(job.hedges, 0);
        job.attemptStart = at;
        job.firstStart = std::min(job.firstStart, at);
        job.inFlight = 1;
        job.retryWasRefused = job.wasShed = job.hedgeHasWon = job.faultWasInjected = false;
        job.bodyBytes = move.bodyBytes;
        job.bytesSent = 0;
        job.request.reset();
        job.service.reset();
        job.workTook = {};
        job.parts.reset();
    } else if (job.phase == Phase::InParts) {
        job.bodyBytes = move.bodyBytes;
    } else if (job.phase == Phase::AwaitingReply) {
        job.bytesSent = job.bodyBytes;
    } else if (hasEnded(job.phase)) {
        job.status = move.status;
        job.leakedSlot = move.leakedSlot;
    } else if (job.phase != Phase::AwaitingConnection && job.phase != Phase::AwaitingRate) {
        job.until = move.until;
        job.obeysRetryAfter = move.byRetryAfter;
    }
}

void applyParts(JobState &job, PartStates parts)
{
    job.attempt = static_cast<int>(parts.attempts());
    job.inFlight = parts.inFlight();
    job.attemptStart = parts.firstStart();
    job.firstStart = std::min(job.firstStart, parts.firstStart());
    job.retryWasRefused = false;
    job.parts = std::move(parts);
}

std::int64_t bytesOverUplink(const Trace &trace, JobId job, Time from, Time to, std::int64_t most)
{
    const Growth &share = trace.clientOf(job).uplinkShare();
    const double shared = share.amountAt(to) - share.amountAt(from);
    return static_cast<std::int64_t>(std::min(shared, static_cast<double>(most)));
}

void followUplink(const Trace &trace, JobState &job, Time moment)
{
    if (job.phase == Phase::Sending)
        job.bytesSent = bytesOverUplink(trace, job.id, job.attemptStart, moment, job.bodyBytes);
    if (!job.parts)
        return;
    for (PartState &part : job.parts->active()) {
        if (part.phase == Phase::Sending)
            part.bytesSent = bytesOverUplink(trace, job.id, part.attemptStart, moment,
                                             job.parts->layout().bytesOf(part.number));
    }
}

void applyRequest(JobState &job, Time at, const RequestMoved &move)
{
    if (move.attempt != shortNumber(job.attempt) || job.parts)
        return; // Work on a part, or on an attempt that the client gave up.
    if (job.request == RequestState::Working)
        job.workTook = at - job.requestSince;
    job.wasShed = job.request == RequestState::Queued && move.state == RequestState::Refused;
    job.request = move.state;
    job.requestSince = at;
    if (job.request == RequestState::Working)
        job.service = move.work;
    else if (job.request == RequestState::PassedOn)
        job.service.reset(); // How long a real server will take is not known.
}

} // namespace

std::vector<PendingClaim> pendingClaims(const Trace &trace, Time moment)
{
    constexpr std::size_t kMaxClaims = 100;
    std::vector<PendingClaim> claims;
    if (trace.scenario().client.fault != Fault::LateClaim)
        return claims;
    const Stays &taken = trace.stays(Place::Slots);
    for (std::size_t next = taken.begunBefore(trace.positionAt(moment));
         next < taken.size() && claims.size() < kMaxClaims; ++next) {
        const Event &start = trace.event(taken[next].from);
        if (start.at > moment + kLateClaimDelay)
            break;
        claims.push_back({start.get<JobMoved>().job, start.at});
    }
    return claims;
}

double fractionOf(Time from, Time to, Time moment)
{
    return to <= from ? 1 : std::clamp(toMs(moment - from) / toMs(to - from), 0.0, 1.0);
}

double JobState::progress() const
{
    if (sendingTakesTime)
        return static_cast<double>(bytesSent) / static_cast<double>(bodyBytes);
    if (request == RequestState::Working && service)
        return fractionOf(Time(), *service, workDone);
    return service ? 1 : 0;
}

JobState jobState(const Trace &trace, JobId job, Time moment)
{
    return jobState(trace, job, moment, trace.positionAt(moment));
}

JobState jobState(const Trace &trace, JobId job, Time moment, Position position)
{
    JobState state;
    state.id = job;
    for (const Position at : trace.history(job, position)) {
        const Event &event = trace.event(at);
        event.visit(
            [&](const JobMoved &move) {
                applyMove(state, event.at, move);
                state.moved = at;
            },
            [&](const AttemptEnded &end) {
                state.status = end.status;
                state.hedgeHasWon = state.hedgeHasWon || (end.extra != 0 && isSuccess(end.status));
                --state.inFlight;
            },
            [&](const HedgeStarted &) {
                ++state.hedges;
                ++state.inFlight;
                state.hedgeStart = event.at;
            },
            [&](const PartsPlanned &) { applyParts(state, trace.partsAt(at, position)); },
            [&](const Routed &routed) {
                if (routed.attempt == shortNumber(state.attempt))
                    state.server = routed.server;
            },
            [&](const RetryRefused &) { state.retryWasRefused = true; },
            [&](const MethodSeen &seen) { state.method = seen; },
            [&](const FaultInjected &) { state.faultWasInjected = true; },
            [&](const BodyProgress &body) { state.bytesSent = body.bytesSent; },
            [&](const RequestMoved &move) { applyRequest(state, event.at, move); });
    }
    state.attemptStart = std::min(state.attemptStart, moment);
    // Without a pace it is the delay as it was drawn, free of a real timer's lateness.
    if (!trace.usedFeatures().serverHasPace)
        state.workTook = state.service.value_or(Time());
    if (state.request == RequestState::Working)
        state.workDone = trace.workDone(state.requestSince, moment, state.server);
    if (trace.scenario().network.uplinkBytesPerSecond)
        followUplink(trace, state, moment);
    constexpr Time kNoticeable = std::chrono::milliseconds(150);
    const Time sentAt = state.phase == Phase::Sending ? moment : state.since;
    state.sendingTakesTime =
        state.bodyBytes > 0
        && (trace.scenario().network.uplinkBytesPerSecond
            || sentAt - state.attemptStart > kNoticeable
            || (state.phase != Phase::Sending && !state.request
                && moment - state.attemptStart > kNoticeable + trace.scenario().network.rtt));
    return state;
}

} // namespace qs
