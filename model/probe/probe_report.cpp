#include "explain.h"
#include "fit_text.h"
#include "format.h"
#include "http_client.h"
#include "probe.h"

#include <numeric>

namespace qs {

namespace {

QString whyNothingSucceeded(const LoadRamp &ramp, const ProbeOrder &order, Status quoted)
{
    const Status status = ramp.statuses().empty() ? Status::Cancelled : ramp.statuses().back();
    const QString number = QString::number(code(status));
    if (status == Status::Cancelled)
        return Tr::tr("The probe was stopped before any request had succeeded.");
    if (status == Status::Timeout) {
        return Tr::tr("The server did not answer within %1, so there is nothing to measure.")
            .arg(formatTime(order.bounds.requestTimeout()));
    }
    if (status == Status::Refused) {
        return Tr::tr("The connection was refused: nothing seems to be listening at %1.")
            .arg(shownHost(order.endpoint));
    }
    if (code(status) == 401 || code(status) == 403) {
        return Tr::tr(
                   "The server requires a login, or rejected the credentials (%1). Give a header "
                   "such as \"Authorization: Bearer ...\".")
            .arg(number);
    }
    if (code(status) / 100 == 3) {
        return Tr::
            tr("The server redirects (%1), and a probe does not follow redirects. Give the final "
               "address or, if that is a login page, a header such as Authorization or Cookie.")
                .arg(number);
    }
    if (code(status) == 405 || code(status) == 501) {
        return Tr::tr("The server does not accept %1 at this address (%2). Try another method.")
            .arg(QString::fromLatin1(order.endpoint.method), number);
    }
    if (const std::optional<Time> wait = ramp.retryAfter()) {
        return Tr::tr("The server refused every request (%1), and asks for a wait of %2.")
            .arg(number, formatTime(*wait));
    }
    if (status == quoted)
        return Tr::tr("No request succeeded.");
    return isHttp(status) ? Tr::tr("No request succeeded: the server answered %1.").arg(number)
                          : Tr::tr("No request succeeded: %1.").arg(explainStatus(status));
}

QString whyItStopped(const LoadRamp &ramp)
{
    switch (ramp.end()) {
    case RampEnd::ThroughputLevelledOff:
        return Tr::tr("where throughput had levelled off");
    case RampEnd::Refused:
        return Tr::tr("where the server began to refuse requests");
    case RampEnd::Errors:
        return ramp.hasTimedOut() ? Tr::tr("where a request got no answer")
                                  : Tr::tr("where requests began to fail");
    case RampEnd::OutOfTime:
        return Tr::tr("where the time ran out");
    case RampEnd::OutOfRequests:
        return Tr::tr("where it reached its maximum number of requests");
    case RampEnd::Interrupted:
        return Tr::tr("where it was stopped");
    default:
        return Tr::tr("the highest that was allowed");
    }
}

double meanOf(std::span<const double> values)
{
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The work of the requests that were served, from `first` up to `last`.
std::vector<double> servedWork(const LoadRamp &ramp, const ServerFit &fit, std::size_t first,
                               std::size_t last)
{
    std::vector<double> works;
    for (std::size_t request = first; request < last; ++request) {
        if (ramp.measurement().requests[request].outcome == Observation::Outcome::Served)
            works.push_back(fit.workMs[request]);
    }
    return works;
}

/// One number if the work hardly varies; otherwise a short list with the same mean and spread.
Distribution distributionOfWork(std::vector<double> works, int jobs)
{
    const auto rounded = [](double ms) { return toMs(fromMs(ms)); };
    std::ranges::sort(works);
    const std::size_t size = works.size();
    const double mean = meanOf(works);
    if (works[size * 19 / 20] - works[size / 20] < mean / 10)
        return Distribution::fixed(rounded(mean));

    const std::size_t count = std::min({size, static_cast<std::size_t>(jobs), std::size_t{25}});
    std::size_t stride = count * 5 / 13 + 1; // Keeps the long ones apart.
    while (std::gcd(stride, count) > 1)
        ++stride;
    std::vector<double> list;
    for (std::size_t place = 0; place < count; ++place) {
        const std::size_t part = place * stride % count;
        list.push_back(rounded(
            meanOf({&works[size * part / count], works.data() + size * (part + 1) / count})));
    }
    return {Distribution::Kind::List, 0, 0, std::move(list)};
}

// Under the right model, the mean work is the same at every step. More means the model is too fast.
double worstErrorOf(const LoadRamp &ramp, const ProbeReport &report)
{
    double worst = 0;
    for (const ProbeStep &step : report.steps) {
        const std::vector<double> works =
            servedWork(ramp, report.fit, step.firstRequest, step.firstRequest + step.requests);
        const LoadModel &model = report.fit.load.model;
        if (works.size() > 1) {
            worst = std::max(worst, std::abs(model.throughput(step.limit, report.meanWorkMs)
                                                 / model.throughput(step.limit, meanOf(works))
                                             - 1));
        }
    }
    return worst;
}

Scenario scenarioOfProbe(const LoadRamp &ramp, const ProbeOrder &order, const ServerFit &fit,
                         std::vector<double> works)
{
    Scenario scenario;
    scenario.name = Tr::tr("Probe of %1").arg(shownHost(order.endpoint)).toStdString();
    scenario.jobs.append({.count = order.jobs,
                          .name = "request",
                          .sizeBytes = Distribution::fixed(static_cast<double>(order.bodyBytes))});
    fit.applyTo(scenario);
    ServerSettings &server = scenario.server;
    const double meanWorkMs = meanOf(works);
    server.serviceMs = distributionOfWork(std::move(works), order.jobs);
    server.retryAfter = ramp.retryAfter().value_or(kNever);

    double failed = 0;
    double taken = 0;
    for (const Status status : ramp.statuses()) {
        const bool isExplained =
            fit.refusals && outcomeOfHttp(code(status)) == Observation::Outcome::Refused;
        if (!isExplained && status != Status::Cancelled && status != Status::None) {
            ++taken;
            failed += isSuccess(status) ? 0 : 1;
        }
    }
    server.errorRate = std::round(failed / taken * 1e3) / 1e3;

    // The scenario starts with the lowest limit that is within 2% of the peak throughput.
    const int top = std::max(1, fit.measured.mostAtOnce);
    double most = 0;
    for (int limit = 1; limit <= top; ++limit)
        most = std::max(most, fit.throughput(limit, meanWorkMs));
    for (scenario.client.limit = 1;
         fit.throughput(scenario.client.limit, meanWorkMs) < most * 0.98;)
        ++scenario.client.limit;
    return scenario;
}

QString findingOf(const LoadRamp &ramp, const ProbeReport &report)
{
    if (report.fit.measured.basis == Basis::Fitted)
        return describeServer(report.fit);
    if (ramp.end() == RampEnd::Refused) {
        const std::optional<Time> wait = ramp.retryAfter();
        return (wait ? Tr::tr("It refused requests and asked for a wait of %1, before the probe "
                              "could find its limit.")
                           .arg(formatTime(*wait))
                     : Tr::tr("It refused some requests, but the refusals fit no concurrency limit "
                              "or rate limit."))
               + Tr::tr(" The scenario assumes that load does not slow it down.");
    }
    return Tr::tr(
        "The probe saw too little to tell how the server behaves under load, so the scenario "
        "assumes that it does not slow down. Probe for longer, or up to a higher concurrency.");
}

/// Reports a significant fall in throughput that the fitted server does not reproduce.
std::optional<QString> unmodelledThroughputDrop(const ProbeReport &report)
{
    const ProbeStep &best = *std::ranges::max_element(report.steps, {}, &ProbeStep::perSecond);
    const ProbeStep &last = report.steps.back();
    const double fall = 1 - last.perSecond / best.perSecond;
    const double doubt = std::hypot(best.uncertainty, last.uncertainty);
    if (report.fit.load.model.contention > 0 || last.errors > 0
        || fall <= std::max(0.05, 3 * doubt))
        return std::nullopt;
    return Tr::tr("Its throughput peaked at %1 at once and was %2% lower at %3, which the scenario "
                  "does not reproduce.")
        .arg(formatCount(best.limit), formatNumber(fall * 100, 0), formatCount(last.limit));
}

/// If a repeated step differs significantly, something other than the probe is affecting the
/// server.
std::optional<QString> speedChangeWarning(const LoadRamp &ramp)
{
    std::optional<QString> sentence;
    double widest = kRoughFitError;
    for (const ProbeStep &again : ramp.repeats()) {
        const ProbeStep &first = *std::ranges::find(ramp.steps(), again.limit, &ProbeStep::limit);
        if (first.perSecond <= 0 || again.perSecond <= 0)
            continue;
        const double gap = std::abs(std::log(again.perSecond / first.perSecond));
        // Requests that are in flight together delay each other, and so count as one sample.
        const double doubt =
            std::hypot(first.uncertainty, again.uncertainty) * std::sqrt(again.limit);
        if (gap <= std::max(widest, 3 * doubt))
            continue;
        widest = gap;
        sentence = Tr::tr("Its speed changed during the probe: at %1 at once it served %2 requests "
                          "a second, and later %3. The fit may be far off, so probe it again.")
                       .arg(formatCount(again.limit), formatNumber(first.perSecond, 1),
                            formatNumber(again.perSecond, 1));
    }
    return sentence;
}

QString basisOf(const LoadRamp &ramp, const ProbeReport &report)
{
    const ServerFit &fit = report.fit;
    QStringList sentences{
        Tr::tr("Measured with %1 up to %2 at once, %3.")
            .arg(plural(std::ssize(ramp.statuses()), Tr::tr("1 request"), Tr::tr("%1 requests")),
                 formatCount(fit.measured.mostAtOnce), whyItStopped(ramp))};
    if (const std::optional<QString> change = speedChangeWarning(ramp))
        return sentences.first() + u' ' + *change;
    if (fit.measured.basis != Basis::Fitted)
        return sentences.first();
    if (fit.refusals
        && (fit.refusals->isFromOneBurst || ramp.measurement().refusals() < kMinRefusals))
        sentences << Tr::tr("There were too few refusals to be sure what causes them.");
    if (ramp.end() == RampEnd::Refused && !fit.refusals)
        sentences << Tr::tr("Its refusals fit no concurrency limit or rate limit, so they are "
                            "modelled as random errors.");
    if (report.worstError > kRoughFitError) {
        sentences << Tr::tr("At one load, the fitted model is %1% off the measurement, so treat it "
                            "as rough.")
                         .arg(formatNumber(report.worstError * 100, 0));
    } else if (fit.load.mostUncertainLoad > 0) {
        sentences << Tr::tr(
                         "The fit is least certain at %1 at once; a longer probe would improve it.")
                         .arg(formatCount(fit.load.mostUncertainLoad));
    }
    if (const std::optional<QString> fall = unmodelledThroughputDrop(report))
        sentences << *fall;
    if (report.steps.front().p50Ms < 2 && fit.load.model.parameterCount() > 0 && !fit.refusals)
        sentences << Tr::tr("It responds so quickly that the probe itself may be the bottleneck.");
    return sentences.join(u' ');
}

/// Each sentence has a space before it.
QString describeTraffic(const ProbeTraffic &traffic, const Endpoint &endpoint)
{
    QString text;
    if (traffic.version != HttpVersion::Unknown)
        text = Tr::tr(" The probe used %1.").arg(describeHttpVersion(traffic.version, endpoint));
    if (traffic.resent > 0) {
        text += Tr::tr(" The server closed a connection without answering %1. Those requests were "
                       "sent again, and count as errors only if they failed in the end.")
                    .arg(plural(traffic.resent, Tr::tr("once"), Tr::tr("%1 times")));
    }
    return text;
}

} // namespace

QString describeProbeStep(const ProbeStep &step)
{
    return Tr::tr("%1 at once: %2 a second, p50 %3 ms, p95 %4 ms; %5 of %6 failed")
        .arg(formatCount(step.limit).rightJustified(4), formatNumber(step.perSecond, 1),
             formatNumber(step.p50Ms, 1), formatNumber(step.p95Ms, 1), formatCount(step.errors),
             formatCount(step.requests));
}

QString ProbeReport::verdict() const
{
    QStringList sentences{finding, quotation, basis};
    sentences.removeAll(QString());
    return sentences.join(u' ');
}

ProbeReport reportOnRamp(const LoadRamp &ramp, const ProbeOrder &order, const ProbeTraffic &traffic)
{
    ProbeReport report{.steps = ramp.steps(), .end = ramp.end(), .traffic = traffic};
    if (const HttpAnswer &error = traffic.lastError; !error.message.isEmpty()) {
        report.quotation = Tr::tr("The server answered %1: %2.")
                               .arg(QString::number(code(error.status)), error.message);
    }
    const auto success = std::ranges::find_if(ramp.statuses(), isSuccess);
    if (success == ramp.statuses().end() || report.steps.empty()) {
        report.finding = ramp.end() == RampEnd::Interrupted
                             ? Tr::tr("The probe was stopped before it had measured anything.")
                             : whyNothingSucceeded(ramp, order, traffic.lastError.status);
        return report;
    }
    ServerFit &fit = report.fit = fitServer({&ramp.measurement(), 1});
    fit.measured.leastAtOnce = 1;
    fit.measured.mostAtOnce = report.steps.back().limit;
    std::vector<double> works = servedWork(ramp, fit, 0, ramp.statuses().size());
    if (works.empty())
        works.push_back(fit.workMs[success - ramp.statuses().begin()]);
    report.meanWorkMs = meanOf(works);
    report.worstError = worstErrorOf(ramp, report);
    report.finding = findingOf(ramp, report);
    report.basis = basisOf(ramp, report) + describeTraffic(traffic, order.endpoint);
    report.scenario = scenarioOfProbe(ramp, order, fit, std::move(works));
    report.scenario->description = QString(report.finding + u' ' + report.basis).toStdString();
    return report;
}

} // namespace qs
