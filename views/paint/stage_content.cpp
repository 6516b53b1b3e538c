#include "stage_content.h"

#include "format.h"
#include "names.h"
#include "stage_tracks.h"

namespace qs {
namespace {

bool isAbandoned(const RequestMoved &request, const JobState &job)
{
    if (job.parts)
        return job.parts->sentBy(request.attempt) == nullptr;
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

QString noteOnParts(const PartStates &parts, Time moment)
{
    for (const PartState &part : parts.active()) {
        if (part.phase == Phase::BackingOffInSlot && parts.inFlight() == 0)
            return Tr::tr("retry in %1").arg(formatClock(std::max(Time(), part.until - moment)));
    }
    return Tr::tr("%1 of %2 parts")
        .arg(formatCount(parts.storedCount()), formatCount(parts.layout().count()));
}

ItemContent contentOfJob(const Trace &trace, const JobState &job, Time moment, bool hasWords)
{
    ItemContent content{tokenStyleOf(job.phase, trace.roster().groupOf(job.id).bypass).tone};
    if (job.phase == Phase::InParts && job.parts) {
        content.parts = job.parts;
        content.progress =
            static_cast<double>(job.parts->bytesSent()) / static_cast<double>(job.bodyBytes);
        content.outline = job.inFlight > 0 ? Qt::SolidLine : Qt::DashLine;
        content.note = hasWords ? noteOnParts(*job.parts, moment) : QString();
        content.size = hasWords ? sizeOf(job) : QString();
    } else if (hasConnection(job.phase)) {
        content.progress = laneShare(job, moment);
        content.outline = Qt::SolidLine;
        content.isHedged = job.inFlight > 1;
        content.note = hasWords ? noteInFlight(job, moment) : QString();
        content.size = hasWords ? sizeOf(job) : QString();
    } else if (job.phase == Phase::AwaitingConnection || job.phase == Phase::AwaitingRate) {
        content.note = (job.phase == Phase::AwaitingRate ? Tr::tr("no token · %1")
                                                         : Tr::tr("no connection · %1"))
                           .arg(formatClock(moment - job.since));
        content.outline = Qt::DashLine;
    } else if (job.phase != Phase::Queued) {
        content.progress = 1 - fractionOf(job.since, job.until, moment);
        content.note = formatClock(std::max(Time(), job.until - moment));
        if (job.phase == Phase::BackingOffInSlot) {
            content.note =
                Tr::tr("retry in %1 · after %2").arg(content.note, statusName(job.status));
            content.outline = Qt::DashLine;
        }
    }
    return content;
}

ItemContent contentOfObject(const Event &event, Time moment)
{
    const auto move = event.get<ObjectMoved>();
    const ObjectState state = move.state;
    ItemContent content{.tone = state == ObjectState::Idle         ? &Theme::ok
                                : state == ObjectState::Creating   ? &Theme::backoff
                                : state == ObjectState::Validating ? &Theme::bystander
                                                                   : &Theme::failed,
                        .title = Tr::tr("object #%1").arg(move.object),
                        .shortTitle = Tr::tr("#%1").arg(move.object),
                        .note = objectStateName(state),
                        .outline = Qt::DashLine};
    if (state == ObjectState::Idle)
        content.note += QStringLiteral(" · ") + formatClock(moment - event.at);
    else
        content.progress = fractionOf(event.at, move.doneAt, moment);
    return content;
}

ItemContent contentOfRequest(const Trace &trace, const Event &event, const JobState &job,
                             Time moment)
{
    const auto move = event.get<RequestMoved>();
    ItemContent content;
    if (move.state == RequestState::Working && job.request == RequestState::PassedOn) {
        content.tone = &Theme::flight;
    } else if (move.state == RequestState::Working) {
        content.tone = &Theme::flight;
        content.progress = fractionOf(Time(), move.work, trace.workDone(event.at, moment));
    }
    if (isAbandoned(move, job)) {
        content.tone = &Theme::failed;
        content.note = Tr::tr("abandoned");
        content.outline = Qt::DashLine;
    } else if (job.parts) {
        content.note = Tr::tr("part %1").arg(job.parts->sentBy(move.attempt)->number);
    }
    return content;
}

} // namespace

ItemContent contentOf(const Trace &trace, const StageItem &item, Position position, Time moment)
{
    const Event &event = trace.event(item.event);
    if (item.role == Role::Object)
        return contentOfObject(event, moment);
    if (item.role == Role::Leak) {
        return {.tone = &Theme::failed,
                .title = Tr::tr("leaked"),
                .shortTitle = Tr::tr("leak"),
                .note = Tr::tr("by job %1").arg(number(item.job)),
                .outline = Qt::DashLine};
    }
    const JobState job = jobState(trace, item.job, moment, position);
    const bool hasWords = item.look <= Look::Row;
    ItemContent content = item.role == Role::Request ? contentOfRequest(trace, event, job, moment)
                                                     : contentOfJob(trace, job, moment, hasWords);
    if (item.look != Look::Dot)
        content.shortTitle = QString::number(number(job.id));
    if (hasWords)
        content.title = jobLabel(trace.roster(), job.id);
    return content;
}

bool isInTrouble(const Trace &trace, Position event, Position position, Time moment)
{
    const JobId job = trace.event(event).job();
    if (const auto request = trace.event(event).as<RequestMoved>())
        return isAbandoned(*request, jobState(trace, job, moment, position));
    return std::ranges::count(pendingClaims(trace, moment), job, &PendingClaim::job) > 0;
}

} // namespace qs
