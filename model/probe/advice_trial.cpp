#include "advice_trial.h"

#include "format.h"
#include "server_fit.h"
#include "summary_text.h"

#include <numeric>

namespace qs {

namespace {

using namespace std::chrono_literals;

double failedAttemptsOf(const Summary &summary)
{
    return static_cast<double>(summary.attempts - summary.ok);
}

} // namespace

Time AdviceTrial::time() const
{
    return measured.unfinished() > 0 ? measured.end.at : measured.makespan;
}

bool AdviceTrial::failedMoreThanPredicted() const
{
    return failedAttemptsOf(measured) > 1.5 * predicted.failedAttempts + 3;
}

bool AdviceTrial::holds() const
{
    return measured.ok == measured.jobs && std::abs(predicted.missOf(time())) <= kReplayTolerance
           && failuresMatch(predicted.failedAttempts, failedAttemptsOf(measured));
}

// A rate has been tried only once its tokens have had to come back.
int jobsForTrial(const Scenario &scenario, const TrialMeans &means)
{
    const RateSettings &rate = scenario.client.rate;
    const Time enough = std::max<Time>(8s, rate.isOn() ? rate.per * 3 / 2 : Time());
    const auto fits = [&](int jobs) {
        const Prediction prediction = predict(withJobCount(scenario, jobs));
        return (prediction.mean <= enough || jobs <= scenario.client.limit)
               && prediction.longest <= means.time * 17 / 20
               && jobs + 1.5 * prediction.failedAttempts <= static_cast<double>(means.requests);
    };
    int most = static_cast<int>(std::min(scenario.jobCount(), means.requests));
    if (most <= 0 || fits(most))
        return std::max(most, 0);
    int fitting = 0;
    while (most - fitting > 1 + fitting / 50) {
        const int middle = std::midpoint(fitting, most);
        (fits(middle) ? fitting : most) = middle;
    }
    return fitting >= scenario.client.limit ? fitting : 0;
}

QString describeTrial(const AdviceTrial &trial)
{
    const Summary &measured = trial.measured;
    const std::int64_t retries = measured.attempts - measured.jobs;
    const QString outcome = measured.ok < measured.jobs ? outcomesText(measured)
                            : retries == 0              ? Tr::tr("all succeeded")
                                           : plural(retries, Tr::tr("with 1 retry, all succeeded"),
                                                    Tr::tr("with %1 retries, all succeeded"));
    return Tr::tr("Tried on the server with %1: %2 in %3 (predicted: %4).")
        .arg(plural(measured.jobs, Tr::tr("1 request"), Tr::tr("%1 requests")), outcome,
             formatTime(trial.time()), formatTime(trial.predicted.mean));
}

QString doubtAboutTrial(const AdviceTrial &trial)
{
    const Summary &measured = trial.measured;
    if (measured.ok < measured.jobs) {
        return (measured.unfinished() == 0 ? Tr::tr("In the trial, %1 of %2 jobs failed.")
                                           : Tr::tr("The trial ended with %1 of %2 jobs not done, "
                                                    "so the run time may be far off."))
            .arg(formatCount(measured.jobs - measured.ok), formatCount(measured.jobs));
    }
    if (const double miss = trial.predicted.missOf(trial.time());
        std::abs(miss) > kReplayTolerance) {
        return (miss > 0 ? Tr::tr(
                    "The trial took %1% longer than predicted, so the run time may be as far off.")
                         : Tr::tr("The trial took %1% less than predicted, so the run time may be "
                                  "as far off."))
            .arg(formatNumber(100 * std::abs(miss), 0));
    }
    return Tr::tr("In the trial %1 attempts failed, where %2 were predicted.")
        .arg(formatNumber(failedAttemptsOf(measured), 0),
             formatNumber(trial.predicted.failedAttempts, 0));
}

} // namespace qs
