#include "advice.h"

#include "format.h"

namespace qs {

namespace {

using namespace std::chrono_literals;

/// A client that takes this much longer than the quickest counts as just as quick.
constexpr double kAsQuick = 1.03;

Time roundedUp(Time time, int digits)
{
    const double unit = std::pow(10, std::floor(std::log10(toMs(time))) + 1 - digits);
    return fromMs(std::ceil(toMs(time) / unit - 1e-9) * unit);
}

// Requests do not arrive just as evenly as they leave, so the client keeps a little under the
// server's rate. A sliding window keeps within any window of the server's, wherever that begins.
RateSettings rateWithin(const RateSettings &server, bool needsWideMargin)
{
    if (!server.isOn())
        return {};
    const bool isBucket = server.algorithm == RateAlgorithm::Bucket;
    const int count = isBucket ? std::max(1, server.count * 3 / 4) : server.count;
    const double ms = toMs(server.per) * count / server.count;
    // Without a burst, a single request that is a little late makes the next one early.
    const double marginMs =
        (count == 1 ? 0.08 * ms + 1 : 0.02 * ms) + (needsWideMargin ? 0.08 * ms : 0);
    return {count, roundedUp(fromMs(ms + marginMs), 3),
            isBucket ? RateAlgorithm::Bucket : RateAlgorithm::Sliding};
}

// The retries outlast a quota that nobody has seen, or one that is partly used. A job keeps its
// slot meanwhile, so that the whole client waits, and does not use up every job's retries.
RetrySettings retriesFrom(Time base, const Scenario &scenario, const AdviceBounds &bounds)
{
    const ServerSettings &server = scenario.server;
    const Time outlasted =
        std::max<Time>(90s, server.rate.isOn() ? server.rate.per * 3 / 2 : Time());
    RetrySettings retry{.base = base,
                        .cap = std::max(base, roundedUp(outlasted / 9, 1)),
                        .jitter = bounds.askedWait ? Jitter::None : Jitter::Equal,
                        .holdSlot = true,
                        .alsoOn = bounds.retriedStatus};
    const double failing =
        1 - (1 - server.errorRate) * (1 - server.dropRate) * (1 - server.hangRate);
    const auto mayLoseOne = [&] {
        return static_cast<double>(scenario.jobCount()) * std::pow(failing, retry.max + 1) > 1e-4;
    };
    Time waited{};
    for (Time wait = base; (waited < outlasted || mayLoseOne()) && retry.max < kMaxRetries;
         ++retry.max) {
        waited += wait * 3 / 4;
        wait = std::min(2 * wait, retry.cap);
    }
    return retry;
}

/// The gentler come first.
std::vector<ClientSettings> candidatesFor(const Scenario &scenario, const AdviceBounds &bounds)
{
    std::vector<Time> timeouts{roundedUp(std::max<Time>(10s, 4 * bounds.slowestReply), 1)};
    if (scenario.server.hangRate > 0)
        timeouts.push_back(roundedUp(std::max<Time>(250ms, 2 * bounds.slowestReply), 1));
    const std::vector<Time> bases = bounds.askedWait ? std::vector{*bounds.askedWait}
                                    : failsByChance(scenario.server)
                                        ? std::vector<Time>{250ms, 50ms, 10ms}
                                        : std::vector<Time>{250ms};
    std::vector<ClientSettings> candidates;
    for (int limit = 1; limit <= bounds.mostAtOnce;
         limit = std::min(limit + 1 + limit / 32, std::max(limit + 1, bounds.mostAtOnce))) {
        for (const Time timeout : timeouts) {
            for (const Time base : bases) {
                candidates.push_back(
                    {.limit = limit,
                     .rate = rateWithin(scenario.server.rate, bounds.needsWideMargin),
                     .timeout = timeout,
                     .retry = retriesFrom(base, scenario, bounds)});
            }
        }
    }
    return candidates;
}

Prediction predictOver(Scenario scenario, int seeds)
{
    Prediction prediction;
    for (int run = 0; run < seeds; ++run, ++scenario.seed) {
        const Summary summary = simulatedSummary(scenario);
        prediction.mean += summary.makespan / seeds;
        prediction.shortest = std::min(prediction.shortest, summary.makespan);
        prediction.longest = std::max(prediction.longest, summary.makespan);
        prediction.failedAttempts += static_cast<double>(summary.attempts - summary.ok) / seeds;
        prediction.jobsLost += static_cast<double>(summary.jobs - summary.ok) / seeds;
    }
    return prediction;
}

int seedsFor(const Scenario &scenario, std::int64_t jobsInAll)
{
    return failsByChance(scenario.server)
               ? static_cast<int>(std::clamp<std::int64_t>(jobsInAll / scenario.jobCount(), 1, 40))
               : 1;
}

/// As it is to be typed, so not rounded.
QString exactTime(Time time)
{
    return time < 1s ? Tr::tr("%1 ms").arg(formatNumber(toMs(time)))
                     : Tr::tr("%1 s").arg(formatNumber(toSeconds(time)));
}

} // namespace

bool failsByChance(const ServerSettings &server)
{
    return server.errorRate + server.dropRate + server.hangRate > 0;
}

double Prediction::missOf(Time measured) const
{
    return toMs(measured) / std::max(toMs(std::clamp(measured, shortest, longest)), 1e-3) - 1;
}

Summary simulatedSummary(const Scenario &scenario, const RunBounds &bounds)
{
    const Roster roster(scenario);
    Tally tally(roster);
    return tally.summary(simulate(scenario, {&tally}, bounds));
}

Scenario withJobCount(Scenario scenario, int jobs)
{
    JobGroup group = scenario.jobs.front();
    group.count = jobs;
    scenario.jobs = {};
    scenario.jobs.append(group);
    return scenario;
}

// A longer job goes on as its beginning does.
Prediction predict(Scenario scenario)
{
    constexpr int kMostSimulated = 200'000;
    const double scale = std::max(1.0, static_cast<double>(scenario.jobCount()) / kMostSimulated);
    if (scale > 1)
        scenario = withJobCount(scenario, kMostSimulated);
    Prediction prediction = predictOver(scenario, seedsFor(scenario, 40'000));
    for (Time *time : {&prediction.mean, &prediction.shortest, &prediction.longest})
        *time = fromMs(toMs(*time) * scale);
    prediction.failedAttempts *= scale;
    prediction.jobsLost *= scale;
    return prediction;
}

ClientSettings adviseClient(const Scenario &scenario, const AdviceBounds &bounds)
{
    constexpr std::int64_t kJobsForEach = 3000;
    Scenario tried =
        withJobCount(scenario, static_cast<int>(std::min(scenario.jobCount(), kJobsForEach)));
    const std::vector<ClientSettings> candidates = candidatesFor(scenario, bounds);
    // A failed attempt counts as much as the time that a good one takes, and a lost job as all.
    std::vector<double> costs;
    for (const ClientSettings &client : candidates) {
        tried.client = client;
        const Prediction prediction = predictOver(tried, seedsFor(tried, kJobsForEach));
        costs.push_back(
            toMs(prediction.mean)
                * (1 + prediction.failedAttempts / static_cast<double>(tried.jobCount()))
            + prediction.jobsLost * kMaxMs);
    }
    const double enough = std::ranges::min(costs) * kAsQuick;
    return candidates[std::ranges::find_if(costs, [&](double cost) { return cost <= enough; })
                      - costs.begin()];
}

QString describePace(const ClientSettings &advice)
{
    const RateSettings &rate = advice.rate;
    const QString limit = formatCount(advice.limit);
    if (!rate.isOn())
        return Tr::tr("Send %1 at once.").arg(limit);
    if (rate.algorithm != RateAlgorithm::Bucket || rate.count == 1)
        return Tr::tr("Send %1 at once, and at most %2 per %3.")
            .arg(limit, formatCount(rate.count), exactTime(rate.per));
    return Tr::tr("Send %1 at once, and at most %2 a second, in bursts of up to %3.")
        .arg(limit, formatNumber(rate.count / toSeconds(rate.per), 1), formatCount(rate.count));
}

QString describeRecovery(const ClientSettings &advice)
{
    const RetrySettings &retry = advice.retry;
    return Tr::tr("Time out after %1. Retry up to %2 times%3, keeping the slot, with a wait that "
                  "doubles from %4 to %5.")
        .arg(exactTime(advice.timeout), formatCount(retry.max),
             retry.alsoOn ? Tr::tr(" (on %1 too)").arg(*retry.alsoOn) : QString(),
             exactTime(retry.base), exactTime(retry.cap));
}

} // namespace qs
