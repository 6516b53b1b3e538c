#include "explain.h"

#include "part_text.h"
#include "strategies.h"

namespace qs {
namespace {

QString explainSlots(const Trace &trace, const TracePart &client, Position position)
{
    const int limit = client.count(Gauge::Limit, position);
    const int leaked = client.count(Gauge::Leaked, position);
    const int taken = client.count(Gauge::InSlot, position) + leaked;
    if (leaked > 0) {
        return Tr::tr("%1 of %2 slots leaked when their jobs failed, and none is free")
            .arg(formatCount(leaked), formatLimit(limit));
    }
    if (taken > limit) {
        return Tr::tr("the limit is %1 and %2 slots are still taken")
            .arg(formatCount(limit), formatCount(taken));
    }
    if (strategyOf(trace.scenario().client).lendsObjects) {
        return plural(limit, Tr::tr("the pool's only object is borrowed"),
                      Tr::tr("all %1 of the pool's objects are borrowed"));
    }
    if (taken < limit)
        return Tr::tr("a slot is free, but the faulty limiter does not check for one");
    return plural(limit, Tr::tr("the only slot is taken"), Tr::tr("all %1 slots are taken"));
}

/// Why the queue is blocked, as a clause: `all 3 slots are taken`.
QString explainGate(const Trace &trace, const TracePart &client, Time moment)
{
    const Position position = trace.positionAt(moment);
    const GateChanged change = trace.latest<GateChanged>(client, position).value_or(GateChanged());
    const QString left = formatTime(std::max(Time(), change.opensAt - moment));
    const RateSettings &rate = trace.scenario().client.rate;
    switch (change.gate) {
    case Gate::Held:
        return Tr::tr("the queue is held");
    case Gate::Rate:
        return Tr::tr("the rate limit of %1 per %2 allows the next start in %3")
            .arg(formatLimit(rate.count), formatTime(rate.per), left);
    case Gate::BatchRunning:
        return plural(client.count(Gauge::InSlot, position),
                      Tr::tr("the next batch waits for the last job of this one"),
                      Tr::tr("the next batch waits for the %1 jobs left in this one"));
    case Gate::BatchPause:
        return Tr::tr("the pause between batches ends in %1").arg(left);
    case Gate::PoolCreating:
        return Tr::tr("the pool is creating an object");
    case Gate::PoolValidating:
        return Tr::tr("the pool is validating an object");
    case Gate::PoolResting:
        return Tr::tr("the pool's factory failed and tries again in %1").arg(left);
    case Gate::LateClaim:
        return Tr::tr("the faulty limiter saw a free slot and claims it in %1").arg(left);
    default:
        return explainSlots(trace, client, position);
    }
}

QString explainWaitInProgram(const Trace &trace, const JobState &job, Time moment)
{
    const Position position = trace.positionAt(moment);
    const int line = trace.program().lineOf(job.id, position);
    const QString waited = formatTime(moment - job.since);
    const QString wait = line > 0
                             ? Tr::tr("has waited %1, at line %2").arg(waited).arg(line)
                             : Tr::tr("has waited %1 for the program to request it").arg(waited);
    const TracePart &client = trace.clientOf(job.id);
    const int limit = client.count(Gauge::Limit, position);
    const int taken = client.count(Gauge::InSlot, position) + client.count(Gauge::Hedges, position);
    if (limit == kUnlimited)
        return Tr::tr("%1.").arg(wait);
    if (taken == 0)
        return Tr::tr("%1, though nothing is in flight.").arg(wait);
    return (taken < limit ? Tr::tr("%1, though only %2 of %3 slots are in use.")
                          : Tr::tr("%1: %2 of %3 slots are in use."))
        .arg(wait, formatCount(taken), formatCount(limit));
}

QString explainQueued(const Trace &trace, const JobState &job, Time moment)
{
    if (trace.scenario().program)
        return explainWaitInProgram(trace, job, moment);
    const auto ahead =
        static_cast<std::int64_t>(trace.aheadInQueue(trace.positionAt(moment), job.moved));
    const QString rank = ahead == 0 ? Tr::tr("it is next")
                                    : plural(ahead, Tr::tr("1 job is ahead of it"),
                                             Tr::tr("%1 jobs are ahead of it"));
    const QString deadline =
        job.until == kNever ? QString()
                            : Tr::tr("; it gives up in %1").arg(formatTime(job.until - moment));
    const QString form = job.attempt > 0 ? Tr::tr("has waited %1 to try again: %2, and %3%4.")
                                         : Tr::tr("has waited %1: %2, and %3%4.");
    return form.arg(formatTime(moment - job.since),
                    explainGate(trace, trace.clientOf(job.id), moment), rank, deadline);
}

QString explainConnection(const Trace &trace, const JobState &job, Time moment)
{
    const JobGroup &group = trace.roster().groupOf(job.id);
    const QString host =
        group.host.empty() ? Tr::tr("the server") : printable(QString::fromStdString(group.host));
    const int connections = trace.scenario().network.connections;
    const QString busy =
        connections == 1
            ? Tr::tr("the only connection to %1 is busy").arg(host)
            : Tr::tr("all %1 connections to %2 are busy").arg(formatCount(connections), host);
    const QString form = group.bypass ? Tr::tr("needs no slot, but has waited %1: %2.")
                                      : Tr::tr("has a slot, but has waited %1: %2.");
    return form.arg(formatTime(moment - job.since), busy);
}

QString explainSending(const Trace &trace, const JobState &job)
{
    const auto &uplink = trace.scenario().network.uplinkBytesPerSecond;
    const QString sent = Tr::tr("is sending its body: %1 of %2")
                             .arg(formatBytes(static_cast<double>(job.bytesSent)),
                                  formatBytes(static_cast<double>(job.bodyBytes)));
    return uplink ? Tr::tr("%1, at its share of an uplink of %2.")
                        .arg(sent, formatValue(*uplink, Unit::BytesPerSecond))
                  : sent + u'.';
}

QString serverOfJob(const Trace &trace, const JobState &job)
{
    return trace.roster().servers() > 1 ? serverName(job.server) : Tr::tr("the server");
}

QString explainWork(const Trace &trace, const JobState &job, Time moment)
{
    const Time spent = moment - job.requestSince;
    const QString service = formatTime(job.service.value_or(Time()));
    const double pace = trace.paceAt(moment, job.server);
    if (trace.hasUpstream()) {
        return Tr::tr("is in flight: Queuescope has delayed it for %1, on its way to the upstream.")
            .arg(formatTime(spent));
    }
    if (pace == 1 && job.workDone == spent)
        return Tr::tr("is in flight: %3 has worked on it for %1 of %2.")
            .arg(formatTime(spent), service, serverOfJob(trace, job));
    const int working = trace.server(job.server).count(Gauge::Working, trace.positionAt(moment));
    const QString now =
        working > 1
            ? Tr::tr("works on %1 at once, each at %2").arg(formatCount(working), paceText(pace))
            : Tr::tr("now works at %1").arg(paceText(pace));
    return Tr::tr("is in flight: %1 of its %2 of work took %3; %5 %4.")
        .arg(formatTime(job.workDone), service, formatTime(spent), now, serverOfJob(trace, job));
}

QString explainServerQueue(const Trace &trace, const JobState &job, Time moment)
{
    const ServerSettings server = trace.scenario().serverAt(moment, job.server);
    QString text = Tr::tr("has waited %1 in %2's queue: the server works on %3 at a time")
                       .arg(formatTime(moment - job.requestSince), serverOfJob(trace, job),
                            formatLimit(server.capacity));
    if (server.queueOrder == Order::Lifo)
        text = Tr::tr("%1, and takes the newest first").arg(text);
    return text + u'.';
}

QString explainHedge(const JobState &job, Time moment)
{
    const QString sent = plural(job.hedges, Tr::tr("a hedged request was sent %2 ago"),
                                Tr::tr("%1 hedged requests were sent, the last %2 ago"))
                             .arg(formatTime(moment - job.hedgeStart));
    return (job.inFlight > job.hedges
                ? Tr::tr("has had no answer for %1, so %2; the first success counts.")
                : Tr::tr("has been in flight for %1: %2. One attempt has failed, so it waits for "
                         "the rest."))
        .arg(formatTime(moment - job.attemptStart), sent);
}

QString explainReply(const Trace &trace, const JobState &job, Time moment)
{
    if (job.hedges > 0 && !trace.scenario().program)
        return explainHedge(job, moment);
    if (job.hedges > 0) {
        return Tr::tr("is in flight, and was requested %1 times before an answer came.")
            .arg(formatCount(1 + job.hedges));
    }
    if (job.request == RequestState::Queued)
        return explainServerQueue(trace, job, moment);
    if (job.request == RequestState::Working)
        return explainWork(trace, job, moment);
    if (job.request == RequestState::PassedOn) {
        return Tr::tr("is in flight: it was passed on to the upstream %1 ago.")
            .arg(formatTime(moment - job.requestSince));
    }
    if (job.request == RequestState::Hanging) {
        if (trace.hasUpstream())
            return Tr::tr(
                "waits for a reply that will never come: Queuescope has injected a hang.");
        if (trace.scenario().program || trace.watch())
            return Tr::tr("waits for a reply that will never come.");
        const Time timeout = trace.scenario().client.timeout;
        if (timeout == kNever || trace.roster().groupOf(job.id).bypass)
            return Tr::tr("waits for a reply that will never come, and has no timeout.");
        return Tr::tr("waits for a reply that will never come; it times out in %1.")
            .arg(formatTime(std::max(Time(), job.attemptStart + timeout - moment)));
    }
    if (job.request)
        return Tr::tr("is in flight: the reply is on its way back.");
    return Tr::tr("is in flight: it was sent %1 ago, and no reply has come yet.")
        .arg(formatTime(moment - job.since));
}

QString explainFailure(const JobState &job)
{
    if (job.faultWasInjected) {
        return Tr::tr("Queuescope injected %1, and the upstream never saw the request")
            .arg(isHttp(job.status)              ? Tr::tr("a %1").arg(statusName(job.status))
                 : job.status == Status::Dropped ? Tr::tr("a dropped connection")
                                                 : Tr::tr("a hang"));
    }
    if (job.status == Status::Cancelled)
        return Tr::tr("the client gave up waiting");
    return job.wasShed && job.status == Status::Unavailable
               ? Tr::tr("it waited too long in the server's queue, and got 503")
               : explainStatus(job.status);
}

QString explainBreaker(const Trace &trace, const JobState &job, Time moment)
{
    const BreakerChanged breaker =
        trace.latest<BreakerChanged>(trace.clientOf(job.id), job.moved).value_or(BreakerChanged());
    if (breaker.state == BreakerState::Trial)
        return Tr::tr("the breaker was half-open, and its one trial request was already in flight");
    return breaker.until > moment ? Tr::tr("the breaker stays open for another %1")
                                        .arg(formatTime(breaker.until - moment))
                                  : explainStatus(job.status);
}

QString explainBackoff(const JobState &job, Time moment)
{
    QString text =
        Tr::tr("tries again in %1").arg(formatTime(std::max(Time(), job.until - moment)));
    if (job.obeysRetryAfter)
        text = Tr::tr("%1, as Retry-After asks").arg(text);
    if (job.phase == Phase::BackingOffInSlot)
        text = Tr::tr("keeps its slot and %1").arg(text);
    return Tr::tr("%1: on attempt %2 %3.")
        .arg(text, formatCount(job.attempt + job.hedges), explainFailure(job));
}

QString explainTimes(const JobState &job)
{
    const Time retrying = job.attemptStart - job.firstStart;
    QStringList parts{Tr::tr("wait %1").arg(formatTime(job.wait()))};
    if (job.parts ? retrying > Time() : job.attempt > 1)
        parts << Tr::tr("earlier attempts and backoffs %1").arg(formatTime(retrying));
    parts << (job.parts            ? Tr::tr("its parts took %1")
              : isHttp(job.status) ? Tr::tr("reply time %1")
                                   : Tr::tr("%1 without a reply"))
                 .arg(formatTime(job.replyTime()));
    return Tr::tr("Total time %1: %2.").arg(formatTime(job.total()), parts.join(Tr::tr(", ")));
}

QString explainEnd(const Trace &trace, const JobState &job, Time moment)
{
    const QString at = formatTime(job.since);
    QString attempts = plural(job.attempt + job.hedges, Tr::tr("1 attempt"), Tr::tr("%1 attempts"));
    if (job.parts && job.phase == Phase::Ok) {
        attempts = countOfParts(*job.parts);
    } else if (const auto failed = job.parts ? job.parts->failed() : std::nullopt) {
        attempts = plural(failed->tries, Tr::tr("1 attempt at part %2 of %3"),
                          Tr::tr("%1 attempts at part %2 of %3"))
                       .arg(formatCount(failed->number), formatCount(job.parts->layout().count()));
    }
    switch (job.phase) {
    case Phase::Ok:
        return (job.hedgeHasWon ? Tr::tr("succeeded at %1, in %2: a hedged request was quicker. %3")
                                : Tr::tr("succeeded at %1, in %2. %3"))
            .arg(at, attempts, explainTimes(job));
    case Phase::Failed:
        return (job.leakedSlot ? Tr::tr("failed at %1 after %2: %3, and its slot was never freed.")
                : job.retryWasRefused
                    ? Tr::tr("failed at %1 after %2: %3, and the retry budget was used up.")
                    : Tr::tr("failed at %1 after %2: %3."))
                   .arg(at, attempts, explainFailure(job))
               + u' ' + explainTimes(job);
    case Phase::Rejected:
        if (job.status == Status::BreakerOpen)
            return Tr::tr("was rejected at %1: %2.").arg(at, explainBreaker(trace, job, moment));
        return Tr::tr("was rejected at %1: %2.").arg(at, explainStatus(job.status));
    default:
        if (job.parts) {
            return Tr::tr("was cancelled at %1, with %2 of %3 parts confirmed.")
                .arg(at, formatCount(job.parts->storedCount()),
                     formatCount(job.parts->layout().count()));
        }
        return job.attempt == 0 ? Tr::tr("was cancelled at %1, before it was sent.").arg(at)
                                : Tr::tr("was cancelled at %1, after %2.").arg(at, attempts);
    }
}

} // namespace

QString paceText(double pace)
{
    if (pace > 1.005)
        return Tr::tr("%1 times the speed").arg(formatNumber(pace, 2));
    if (pace >= 0.995)
        return Tr::tr("full speed");
    return pace < 0.001 ? Tr::tr("under 0.1% speed")
                        : Tr::tr("%1% speed").arg(formatNumber(100 * pace, pace < 0.1 ? 1 : 0));
}

QString explainStatus(Status status)
{
    switch (status) {
    case Status::Timeout:
        return Tr::tr("no reply came in time");
    case Status::Dropped:
        return Tr::tr("the connection closed without a reply");
    case Status::QueueFull:
        return Tr::tr("the queue was full");
    case Status::QueueTimeout:
        return Tr::tr("it waited too long in the queue");
    case Status::PoolStopped:
        return Tr::tr("the pool was stopped");
    case Status::Cancelled:
        return Tr::tr("it was cancelled");
    case Status::Unreadable:
        return Tr::tr("the file cannot be read");
    case Status::FileMissing:
        return Tr::tr("the file is no longer there");
    case Status::FileChanged:
        return Tr::tr("the file changed after it was listed");
    case Status::UnknownHost:
        return Tr::tr("the server's name was not found");
    case Status::Refused:
        return Tr::tr("the connection was refused");
    case Status::ProxyFailed:
        return Tr::tr("the proxy cannot be reached, or refused the request");
    case Status::BadCertificate:
        return Tr::tr("the server's certificate is not trusted");
    case Status::TlsFailed:
        return Tr::tr("the TLS handshake with the server failed");
    case Status::Stalled:
        return Tr::tr("the transfer stalled, with no progress for too long");
    case Status::BadRedirect:
        return Tr::tr(
            "the server's redirect led to a login page, dropped the body, was unsafe or looped");
    case Status::AnsweredEarly:
        return Tr::tr("the server answered before it had the whole file");
    case Status::NetworkFailed:
        return Tr::tr("the network failed, or the answer was not HTTP");
    case Status::Unconfirmed:
        return Tr::tr("it is unconfirmed, since the server's final answer could not be read");
    case Status::BreakerOpen:
        return Tr::tr("the breaker was open");
    case Status::NotStored:
        return Tr::tr("the server only began a resumable upload, such as with tus, and does not "
                      "have the whole file");
    case Status::ClosedEarly:
        return Tr::tr("the server closed the connection before it had the whole file. With a retry "
                      "allowed (--retries 1), Queuescope can find out why");
    case Status::ErrorInSuccess:
        return Tr::tr("the server answered 200, but with an error");
    case Status::WrongProtocol:
        return Tr::tr("the server's answer does not follow the protocol");

    case Status::TooManyRequests:
        return Tr::tr("the server answered 429, too many requests");
    case Status::Unavailable:
        return Tr::tr("the server answered 503, down or full");
    default:
        return Tr::tr("the server answered %1").arg(statusName(status));
    }
}

QString explainJob(const Trace &trace, JobId job, Time moment)
{
    const JobState state = jobState(trace, job, moment);
    if (state.phase == Phase::InParts && state.parts)
        return explainParts(trace, *state.parts, moment);
    switch (state.phase) {
    case Phase::Pending:
        return Tr::tr("has not arrived yet.");
    case Phase::Delayed:
        return Tr::tr("is waiting out the start delay, and joins the queue in %1.")
            .arg(formatTime(std::max(Time(), state.until - moment)));
    case Phase::Queued:
        return explainQueued(trace, state, moment);
    case Phase::AwaitingConnection:
        return explainConnection(trace, state, moment);
    case Phase::Sending:
        return explainSending(trace, state);
    case Phase::AwaitingReply:
        return explainReply(trace, state, moment);
    case Phase::BackingOff:
    case Phase::BackingOffInSlot:
        return explainBackoff(state, moment);
    case Phase::AwaitingRate:
        return Tr::tr("has kept its slot, and has waited %1 for the rate limit to allow its retry.")
            .arg(formatTime(moment - state.since));
    default:
        return explainEnd(trace, state, moment);
    }
}

QString failureWords(Status status)
{
    return isHttp(status) && isFailure(status) ? Tr::tr("failed (%1)").arg(statusName(status))
           : status == Status::Timeout         ? Tr::tr("timed out")
                                               : statusName(status);
}

QString injectedWords(Status status)
{
    return Tr::tr("injected %1")
        .arg(isHttp(status)              ? statusName(status)
             : status == Status::Dropped ? Tr::tr("drop")
                                         : Tr::tr("hang"));
}

QString totalOfJob(const JobState &job)
{
    return Tr::tr("total %1").arg(formatTime(job.total()));
}

QStringList endOfJob(const JobState &job)
{
    QStringList clauses;
    if (job.phase != Phase::Ok)
        clauses << (job.faultWasInjected ? injectedWords(job.status) : failureWords(job.status));
    if (job.parts && job.phase == Phase::Ok)
        clauses << countOfParts(*job.parts);
    else if (job.parts)
        clauses << Tr::tr("%1 of %2 parts")
                       .arg(job.parts->storedCount())
                       .arg(job.parts->layout().count());
    else if (job.attempt > 1)
        clauses << Tr::tr("%1 tries").arg(job.attempt);
    const bool waitLeads = clauses.isEmpty();
    if (isHttp(job.status) && !job.parts)
        clauses << Tr::tr("reply %1").arg(formatTime(job.replyTime()));
    clauses.insert(waitLeads ? 0 : clauses.size(), Tr::tr("wait %1").arg(formatTime(job.wait())));
    return clauses;
}

QString replyLine(const Roster &roster, const JobState &job)
{
    const QString path = requestName(roster, job.id);
    if (job.phase == Phase::Rejected || job.phase == Phase::Cancelled)
        return Tr::tr("%1, %2").arg(statusName(job.status), path);

    const Time took = isHttp(job.status) && job.request && job.hedges == 0 && !job.wasShed
                          ? job.workTook
                          : job.since - job.attemptStart;
    // The server's own words, which are not translated.
    const QString word = job.phase == Phase::Ok              ? QStringLiteral("OK")
                         : job.status == Status::ServerError ? QStringLiteral("error")
                                                             : statusName(job.status);
    return QStringLiteral("%1,from %2 after %3ms")
        .arg(word, path, QString::number(qRound64(toMs(took))));
}

} // namespace qs
