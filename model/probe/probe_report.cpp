#include "probe_report.h"

#include "disturbances.h"
#include "doubts.h"
#include "explain.h"
#include "format.h"
#include "http_client.h"
#include "probe_doubts.h"

namespace qs {

namespace {

QString whyNothingSucceeded(const ProbeLog &log, const Endpoint &endpoint)
{
    const SentRequest last = log.requests.empty() ? SentRequest() : log.requests.back();
    const Status status = last.status;
    const QString number = QString::number(code(status));
    if (status == Status::None)
        return Tr::tr("The probe may send too few requests to measure anything.");
    if (status == Status::Cancelled) {
        return Tr::tr("The server did not answer within %1, so there is nothing to measure. Allow "
                      "the probe more time.")
            .arg(formatTime(last.end - last.start));
    }
    for (const Quota &quota : log.quotas.quotasFor(1)) {
        if (quota.remaining == 0 && (code(status) == 403 || status == Status::TooManyRequests)) {
            return Tr::tr(
                       "The server's quota of %1 requests is used up (%2), and comes back in %3.")
                .arg(formatCount(quota.limit), number, formatTime(quota.resetAt - last.end));
        }
    }
    if (status == Status::Refused) {
        return Tr::tr("The connection was refused: nothing seems to be listening at %1.")
            .arg(shownHost(endpoint));
    }
    if (code(status) == 401 || code(status) == 403) {
        return Tr::tr(
                   "The server requires a login, or rejected the credentials (%1). Give a header "
                   "such as \"Authorization: Bearer ...\".")
            .arg(number);
    }
    if (status == Status::BadCertificate)
        return Tr::tr("The server's certificate is not trusted. Name its PEM file as the "
                      "certificate (--cacert); curl's -k is ignored.");
    if (code(status) / 100 == 3) {
        return Tr::
            tr("The server redirects (%1), and a probe does not follow redirects. Give the final "
               "address or, if that is a login page, a header such as Authorization or Cookie.")
                .arg(number);
    }
    if (code(status) == 405 || code(status) == 501) {
        return Tr::tr("The server does not accept %1 at this address (%2). Try another method.")
            .arg(QString::fromLatin1(endpoint.method), number);
    }
    if (const std::optional<Time> wait = log.retryAfter()) {
        return Tr::tr("The server refused every request (%1), and asks for a wait of %2.")
            .arg(number, formatTime(*wait));
    }
    if (status == log.lastError.status)
        return Tr::tr("No request succeeded.");
    return isHttp(status) ? Tr::tr("No request succeeded: the server answered %1.").arg(number)
                          : Tr::tr("No request succeeded: %1.").arg(explainStatus(status));
}

QString whyItStopped(RampEnd end)
{
    switch (end) {
    case RampEnd::ThroughputLevelledOff:
        return Tr::tr("where throughput had levelled off");
    case RampEnd::Refused:
        return Tr::tr("where requests began to fail");
    case RampEnd::Unanswered:
        return Tr::tr("where answers took longer than the probe could wait");
    case RampEnd::OutOfTime:
        return Tr::tr("where the time ran out");
    case RampEnd::OutOfRequests:
        return Tr::tr("where it reached its maximum number of requests");
    case RampEnd::OutOfQuota:
        return Tr::tr("where it stopped to spare the quota");
    case RampEnd::Interrupted:
        return Tr::tr("where it was stopped");
    default:
        return Tr::tr("the highest that was allowed");
    }
}

QString describeChanges(const ProbeLog &log, const RequestPlan &plan)
{
    const QString accepted =
        Tr::tr("The server accepted %1 of them, so it has their data.")
            .arg(formatCount(std::ranges::count_if(log.requests, isSuccess, &SentRequest::status)));
    return std::cmp_greater(plan.bodies.size(), log.requests.size())
               ? Tr::tr("%1 No record after number %2 was sent.")
                     .arg(accepted, formatCount(std::ssize(log.requests)))
               : accepted;
}

void addAdvice(ProbeReport &report, ProbedServer &server, const ProbeLog &log, const LoadRamp &ramp,
               const ProbeOrder &order, const std::vector<AdviceTrial> &trials)
{
    Scenario &scenario = server.scenario;
    Measured &measured = scenario.measured;
    measured.requests = static_cast<int>(log.requests.size());
    measured.time = std::chrono::ceil<std::chrono::milliseconds>(
        std::ranges::max(log.requests, {}, &SentRequest::end).end);
    report.prediction = predict(scenario);
    if (!trials.empty() && trials.back().client == scenario.client)
        report.trial = trials.back();

    report.finding = server.finding;
    report.pace = describePace(scenario.client);
    report.recovery = describeRecovery(scenario.client);
    if (report.trial && server.breakdown.isEmpty())
        report.proof = describeTrial(*report.trial);
    if (!server.breakdown.isEmpty()) {
        report.doubts << server.breakdown;
    } else if (!report.trial || report.trial->measured.jobs < order.jobs) {
        report.proof = Tr::tr("%1 %2 should take %3.")
                           .arg(report.proof,
                                plural(order.jobs, Tr::tr("1 request"), Tr::tr("All %1 requests")),
                                formatTime(report.prediction.mean))
                           .trimmed();
    }
    report.basis = Tr::tr("Measured with %1 over %2, up to %3 at once, %4.")
                       .arg(plural(measured.requests, Tr::tr("1 request"), Tr::tr("%1 requests")),
                            describeHttpVersion(log.version, order.requests.endpoint),
                            formatCount(report.steps.back().limit), whyItStopped(report.end));

    if (order.requests.changesData())
        report.basis += u' ' + describeChanges(log, order.requests);

    const std::optional<QString> cache =
        doubtAboutCache(log, order.requests.varies() || order.requests.changesData());
    if (cache)
        report.doubts << *cache;
    report.doubts << server.doubts << doubtsAboutSpeed(ramp) << doubtsAboutTrials(report, trials)
                  << doubtsAboutAdvice(report, server, log, order.requests);
    if (order.jobs > measured.requests || report.prediction.mean > measured.time)
        report.doubts << doubtAboutSize(measured);
    for (const QString &doubt : std::as_const(report.doubts))
        measured.doubts.push_back(doubt.toStdString());

    measured.basis = Basis::Assumed;
    if (server.isSound && !cache && (trials.empty() || (report.trial && report.trial->holds())))
        markAsFitted(scenario);
    const QStringList description{Tr::tr("A simulation of this advice:"), report.pace,
                                  report.finding, report.proof};
    scenario.description = (description + report.doubts << report.basis).join(u' ').toStdString();
}

} // namespace

int usualMaxRequests(const RequestPlan &plan)
{
    constexpr qsizetype kEnoughForAProbe = 100;
    const int usual = ProbeBounds().maxRequests;
    return plan.changesData() && plan.bodies.size() >= kEnoughForAProbe
               ? static_cast<int>(std::min<qsizetype>(plan.bodies.size(), usual))
               : usual;
}

QString announceProbe(const ProbeOrder &order)
{
    const RequestPlan &plan = order.requests;
    const QString most = formatCount(order.bounds.maxRequests);
    QString text =
        Tr::tr("The probe sends %1 to %2: from 1 up to %3 at once, at most %4 of them, for at most "
               "%5.")
            .arg(describeRequests(plan), shownHost(plan.endpoint),
                 formatCount(order.bounds.maxLimit), most, formatTime(order.bounds.maxTime));
    if (!plan.changesData())
        return text;
    text += Tr::tr(" That is up to %1 requests that can change data.").arg(most);
    if (plan.bodies.size() > 1 && plan.bodies.size() < order.bounds.maxRequests)
        text += Tr::tr(" After the last body it starts again with the first.");
    return text;
}

QString describeProbeStep(const ProbeStep &step)
{
    return Tr::tr("%1 at once: %2 a second, p50 %3 ms, p95 %4 ms; %5 of %6 failed")
        .arg(formatCount(step.limit).rightJustified(4), formatNumber(step.perSecond, 1),
             formatNumber(step.p50Ms, 1), formatNumber(step.p95Ms, 1), formatCount(step.errors),
             formatCount(step.requests));
}

QStringList ProbeReport::paragraphs() const
{
    QStringList lines;
    for (QStringList sentences : {QStringList{finding, quotation, basis},
                                  QStringList{pace, recovery}, QStringList{proof}}) {
        sentences.removeAll(QString());
        if (!sentences.isEmpty())
            lines << sentences.join(u' ');
    }
    return lines + doubts;
}

std::optional<ProbedServer> adviseOn(const ProbeLog &log, const LoadRamp &ramp,
                                     const ProbeOrder &order, bool wasTrialRefused)
{
    if (ramp.steps().empty() || std::ranges::none_of(log.requests, isSuccess, &SentRequest::status))
        return std::nullopt;
    ProbedServer server = modelServer(
        log, ramp.steps(),
        {.count = order.jobs,
         .name = "request",
         .sizeBytes = Distribution::fixed(static_cast<double>(order.requests.meanBodyBytes()))});
    Scenario &scenario = server.scenario;
    scenario.name = Tr::tr("Probe of %1").arg(shownHost(order.requests.endpoint)).toStdString();
    server.bounds.needsWideMargin = wasTrialRefused;
    scenario.client = adviseClient(scenario, server.bounds);
    return server;
}

ProbeReport reportOn(const ProbeLog &log, const LoadRamp &ramp, const ProbeOrder &order,
                     std::optional<ProbedServer> server, const std::vector<AdviceTrial> &trials)
{
    ProbeReport report{.steps = ramp.steps(), .end = ramp.end(), .version = log.version};
    report.quotation = quotationOf(log.lastError);
    constexpr int kLeastForAdvice = 10;
    if (server && !server->breakdown.isEmpty()
        && std::ranges::count_if(log.requests, isSuccess, &SentRequest::status) < kLeastForAdvice)
        report.finding = std::exchange(server, std::nullopt).value().breakdown;
    else if (server)
        addAdvice(report, *server, log, ramp, order, trials);
    else if (ramp.end() == RampEnd::Interrupted)
        report.finding = Tr::tr("The probe was stopped before it had measured anything.");
    else
        report.finding = whyNothingSucceeded(log, order.requests.endpoint);
    report.server = std::move(server);
    return report;
}

QString quotationOf(const HttpAnswer &error)
{
    return error.message.isEmpty()
               ? QString()
               : Tr::tr("The server answered %1: %2.")
                     .arg(QString::number(code(error.sentAs.value_or(error.status))),
                          error.message);
}

} // namespace qs
