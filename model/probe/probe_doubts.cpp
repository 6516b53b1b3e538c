#include "probe_doubts.h"

#include "disturbances.h"
#include "format.h"

namespace qs {

QStringList doubtsAboutSpeed(const LoadRamp &ramp)
{
    QStringList doubts;
    if (const std::optional<Time> warmUp = ramp.warmUp()) {
        doubts << Tr::tr("The server was slower at first, as in a warm-up. The scenario leaves out "
                         "the first %1, so a cold server takes longer.")
                      .arg(formatTime(*warmUp));
    }
    for (const ProbeStep &again : ramp.repeats()) {
        const ProbeStep &first = *std::ranges::find(ramp.steps(), again.limit, &ProbeStep::limit);
        if (changeOfSpeed(first, again) != 0) {
            return doubts
                   << Tr::tr("Its speed changed during the probe, as in a warm-up or under other "
                             "load: at %1 at once it served %2 requests "
                             "a second, and later %3. The fit may be far off, so probe it again.")
                          .arg(formatCount(again.limit), formatNumber(first.perSecond, 1),
                               formatNumber(again.perSecond, 1));
        }
    }
    if (const auto step = std::ranges::find(ramp.steps(), true, &ProbeStep::hasDrifted);
        step != ramp.steps().end())
        doubts
            << Tr::tr(
                   "Its speed changed during the step at %1 at once, so the fit may be off there.")
                   .arg(formatCount(step->limit));
    return doubts;
}

QStringList doubtsAboutAdvice(const ProbeReport &report, const ProbedServer &server,
                              const ProbeLog &log, const RequestPlan &plan)
{
    const Scenario &scenario = server.scenario;
    const Prediction &prediction = report.prediction;
    QStringList doubts;
    for (const Quota &quota : log.quotas.quotasFor(1)) {
        if (quota.window() > std::chrono::seconds(10) && scenario.jobCount() > quota.remaining) {
            doubts << Tr::tr("The run time holds for a full quota; the server last said that %1 of "
                             "%2 were left.")
                          .arg(formatCount(quota.remaining), formatCount(quota.limit));
        }
        if (const RateSettings &rate = scenario.server.rate;
            quota.limit == rate.count && (quota.isWindowGuessed() || quota.window() != rate.per))
            doubts << Tr::tr(
                          "The server does not say how long its quota of %1 lasts; %2 is assumed.")
                          .arg(formatCount(quota.limit), formatTime(rate.per));
    }
    const int most = scenario.measured.mostAtOnce;
    if (scenario.client.limit * 10 >= most * 9 && scenario.jobCount() > most
        && server.fit.refusals.maxInFlight == kUnlimited
        && report.end != RampEnd::ThroughputLevelledOff && report.end != RampEnd::Refused)
        doubts << (report.end == RampEnd::MaxLimitReached
                       ? Tr::tr("Nothing above %1 at once was tried; allow the probe more, which "
                                "may be quicker.")
                   : report.end == RampEnd::OutOfTime
                       ? Tr::tr("Nothing above %1 at once was measured; give the probe more time, "
                                "since more may be quicker.")
                       : Tr::tr("Nothing above %1 at once was measured, and more may be quicker."))
                      .arg(formatCount(most));
    if (toMs(prediction.longest - prediction.shortest)
        > 2 * kReplayTolerance * toMs(prediction.mean)) {
        doubts << Tr::tr("Failures come by chance, so the run time can be anything from %1 to %2.")
                      .arg(formatTime(prediction.shortest), formatTime(prediction.longest));
    }
    if (const int count = scenario.client.rate.count;
        report.trial && report.trial->measured.jobs <= count && count < scenario.jobCount()
        && !server.fit.refusals.isRatePublished)
        doubts << Tr::tr("The trial was too short to test the rate.");
    if (log.hidesFailures) {
        doubts << Tr::tr("The server also fails with a status of success. Such answers count here "
                         "as 429 or 422, so your client must read each body too.");
    }
    if (prediction.jobsLost > 0)
        doubts << Tr::tr("Even with this advice, the scenario loses %1 jobs.")
                      .arg(formatNumber(prediction.jobsLost, 1));
    if (const Time connecting = timeToConnect(log);
        connecting > prediction.mean / 20 && connecting > std::chrono::milliseconds(10)) {
        doubts << Tr::tr("A request on a new connection takes about %1 longer, which the scenario "
                         "leaves out.")
                      .arg(formatTime(connecting));
    }
    if (report.steps.front().p50Ms < 2 && !server.fit.refusals.isOn())
        doubts << Tr::tr("It responds so quickly that the client may be the bottleneck, and yours "
                         "may be slower or quicker than the probe.");
    if (failsByChance(scenario.server)
        && (plan.endpoint.method == "POST" || plan.endpoint.method == "PATCH")) {
        doubts << Tr::tr("A request that fails may still have been carried out, so a retry can "
                         "store its data twice. Send a key by which the server knows a repeat.");
    }
    return doubts;
}

QStringList doubtsAboutTrials(const ProbeReport &report, const std::vector<AdviceTrial> &trials)
{
    if (trials.empty())
        return {Tr::tr("The advice has not been tried on the server: too little time or quota was "
                       "left, or it accepted no more.")};
    if (!report.trial)
        return {doubtAboutTrial(trials.back()),
                Tr::tr("The advice has been changed since, and not tried again.")};
    if (!report.trial->holds())
        return {doubtAboutTrial(*report.trial)};
    if (trials.size() > 1)
        return {Tr::tr(
            "A first trial missed its prediction, so the server was fitted and tried again.")};
    return {};
}

} // namespace qs
