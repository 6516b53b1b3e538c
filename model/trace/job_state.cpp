#include "job_state.h"

#include <algorithm>

namespace qs {
namespace {

void applyMove(JobState &job, const Event &event)
{
    job.phase = event.phase();
    job.since = event.at;
    job.until = kNever;
    if (isOpen(job.phase))
        job.arrived = std::min(job.arrived, event.at);

    if (event.startsAttempt()) {
        ++job.attempt;
        job.attemptStart = event.at;
        job.bodyBytes = event.value;
        job.bytesSent = 0;
        job.request.reset();
        job.service.reset();
    } else if (job.phase == Phase::AwaitingReply) {
        job.bytesSent = job.bodyBytes;
    } else if (hasEnded(job.phase)) {
        job.status = event.status();
        job.leakedSlot = event.value != 0;
    } else if (job.phase != Phase::AwaitingConnection && job.phase != Phase::AwaitingRate) {
        job.until = event.time();
        job.obeysRetryAfter = event.code != 0;
    }
}

void applyRequest(JobState &job, const Event &event)
{
    if (event.code != static_cast<std::uint16_t>(job.attempt))
        return; // Work on an attempt that the client gave up.
    job.request = event.requestState();
    job.requestSince = event.at;
    if (job.request == RequestState::Working)
        job.service = event.time();
}

} // namespace

double fractionOf(Time from, Time to, Time moment)
{
    return to <= from ? 1 : std::clamp(toMs(moment - from) / toMs(to - from), 0.0, 1.0);
}

double JobState::progress(Time moment) const
{
    if (bodyBytes > 0)
        return static_cast<double>(bytesSent) / static_cast<double>(bodyBytes);
    if (request == RequestState::Working && service)
        return fractionOf(requestSince, after(requestSince, *service), moment);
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
        if (event.kind == EventKind::JobMoved) {
            applyMove(state, event);
            state.moved = at;
        } else if (event.kind == EventKind::AttemptEnded) {
            state.status = event.status();
        } else if (event.kind == EventKind::BodyProgress) {
            state.bytesSent = event.value;
        } else if (event.kind == EventKind::RequestMoved) {
            applyRequest(state, event);
        }
    }
    if (state.phase == Phase::Sending && trace.scenario().network.uplinkBytesPerSecond) {
        const double shared = trace.uplinkShare(moment) - trace.uplinkShare(state.attemptStart);
        state.bytesSent =
            static_cast<std::int64_t>(std::min(shared, static_cast<double>(state.bodyBytes)));
    }
    return state;
}

} // namespace qs
