#include "stage_faces.h"

#include "format.h"
#include "names.h"
#include "stage_tracks.h"

namespace qs {
namespace {

bool isAbandoned(const RequestMoved &request, const JobState &job)
{
    return !hasConnection(job.phase) || shortNumber(request.attempt - job.attempt) > job.hedges;
}

QString noteInFlight(const JobState &job, Time moment)
{
    const QString clock = formatClock(moment - job.attemptStart);
    if (job.inFlight > 1)
        return Tr::tr("%1 requests · %2").arg(job.inFlight).arg(clock);
    if (job.request == RequestState::Queued)
        return Tr::tr("in the server's queue · %1").arg(clock);
    if (job.request == RequestState::Hanging)
        return Tr::tr("no reply · %1").arg(clock);
    return job.attempt > 1 ? Tr::tr("try %1 · %2").arg(job.attempt).arg(clock) : clock;
}

QString sizeOf(const JobState &job)
{
    const QString whole = formatBytes(static_cast<double>(job.bodyBytes));
    if (job.phase == Phase::Sending && job.sendingTakesTime)
        return Tr::tr("%1 of %2").arg(formatBytes(static_cast<double>(job.bytesSent)), whole);
    return job.bodyBytes > 0 ? whole : QString();
}

Face faceOfJob(const Trace &trace, const JobState &job, Time moment, bool hasWords)
{
    Face face{tokenStyleOf(job.phase, trace.roster().groupOf(job.id).bypass).tone};
    if (hasConnection(job.phase)) {
        face.progress = laneShare(job, moment);
        face.outline = Qt::SolidLine;
        face.isHedged = job.inFlight > 1;
        face.note = hasWords ? noteInFlight(job, moment) : QString();
        face.size = hasWords ? sizeOf(job) : QString();
    } else if (job.phase == Phase::AwaitingConnection || job.phase == Phase::AwaitingRate) {
        face.note = (job.phase == Phase::AwaitingRate ? Tr::tr("no token · %1")
                                                      : Tr::tr("no connection · %1"))
                        .arg(formatClock(moment - job.since));
        face.outline = Qt::DashLine;
    } else if (job.phase != Phase::Queued) {
        face.progress = 1 - fractionOf(job.since, job.until, moment);
        face.note = formatClock(std::max(Time(), job.until - moment));
        if (job.phase == Phase::BackingOffInSlot) {
            face.note = Tr::tr("retry in %1 · after %2").arg(face.note, statusName(job.status));
            face.outline = Qt::DashLine;
        }
    }
    return face;
}

Face faceOfObject(const Event &event, Time moment)
{
    const auto move = event.get<ObjectMoved>();
    const ObjectState state = move.state;
    Face face{.tone = state == ObjectState::Idle         ? &Theme::ok
                      : state == ObjectState::Creating   ? &Theme::backoff
                      : state == ObjectState::Validating ? &Theme::bystander
                                                         : &Theme::failed,
              .title = Tr::tr("object #%1").arg(move.object),
              .shortTitle = Tr::tr("#%1").arg(move.object),
              .note = objectStateName(state),
              .outline = Qt::DashLine};
    if (state == ObjectState::Idle)
        face.note += QStringLiteral(" · ") + formatClock(moment - event.at);
    else
        face.progress = fractionOf(event.at, move.doneAt, moment);
    return face;
}

Face faceOfRequest(const Trace &trace, const Event &event, const JobState &job, Time moment)
{
    const auto move = event.get<RequestMoved>();
    Face face;
    if (move.state == RequestState::Working) {
        face.tone = &Theme::flight;
        face.progress = fractionOf(Time(), move.work, trace.workDone(event.at, moment));
    }
    if (isAbandoned(move, job)) {
        face.tone = &Theme::failed;
        face.note = Tr::tr("abandoned");
        face.outline = Qt::DashLine;
    }
    return face;
}

} // namespace

Face faceOf(const Trace &trace, const StageItem &item, Position position, Time moment)
{
    const Event &event = trace.event(item.event);
    if (item.role == Role::Object)
        return faceOfObject(event, moment);
    if (item.role == Role::Leak) {
        return {.tone = &Theme::failed,
                .title = Tr::tr("leaked"),
                .shortTitle = Tr::tr("leak"),
                .note = Tr::tr("by job %1").arg(number(item.job)),
                .outline = Qt::DashLine};
    }
    const JobState job = jobState(trace, item.job, moment, position);
    const bool hasWords = item.look <= Look::Row;
    Face face = item.role == Role::Request ? faceOfRequest(trace, event, job, moment)
                                           : faceOfJob(trace, job, moment, hasWords);
    if (item.look != Look::Dot)
        face.shortTitle = QString::number(number(job.id));
    if (hasWords)
        face.title = jobLabel(trace.roster(), job.id);
    return face;
}

bool isInTrouble(const Trace &trace, Position event, Position position, Time moment)
{
    const JobId job = trace.event(event).job();
    if (const auto request = trace.event(event).as<RequestMoved>())
        return isAbandoned(*request, jobState(trace, job, moment, position));
    return std::ranges::count(pendingClaims(trace, moment), job, &PendingClaim::job) > 0;
}

} // namespace qs
