#include "ramp_step.h"

#include "server_fit.h"

namespace qs {

namespace {

constexpr double kTimerNoiseMs = 1;

double nearestRank(const std::vector<double> &sorted, std::size_t percent)
{
    return sorted.empty() ? 0 : sorted[(sorted.size() * percent + 99) / 100 - 1];
}

/// Whether the first third of the times differs from the last, by more than chance explains.
bool differsBetweenEnds(std::span<const double> times, int limit)
{
    TimeSums early;
    TimeSums late;
    for (std::size_t index = 0; index < times.size() / 3; ++index) {
        early.add(times[index]);
        late.add(times[times.size() - 1 - index]);
    }
    const double doubt = std::hypot(early.uncertainty(), late.uncertainty());
    return early.count >= std::max(4, limit)
           && std::abs(early.meanMs() - late.meanMs()) > kTimerNoiseMs
           && std::abs(std::log(early.meanMs() / late.meanMs()))
                  > std::max(2 * kReplayTolerance, 5 * doubt);
}

} // namespace

double TimeSums::uncertainty() const
{
    if (count < 2 || sumMs <= 0)
        return 1;
    return std::sqrt(std::max(0.0, count * sumOfSquares / (sumMs * sumMs) - 1) / (count - 1));
}

bool RampStep::isSure(Time now) const
{
    return timed.count >= std::max(12, 3 * limit) && now - began >= std::chrono::milliseconds(700)
           && timed.uncertainty() < 0.015 && failures == 0;
}

ProbeStep RampStep::finish(Time now, std::span<SentRequest> requests) const
{
    // The last to start meet a load that falls, and are left out too if enough others remain. A
    // slow server leaves time for no more than one round.
    const auto isWarm = [&](const SentRequest &request) { return request.start >= warmAt; };
    const auto isSteady = [&](const SentRequest &request) {
        return isWarm(request) && request.end <= requests.back().start;
    };
    const bool hasSteady = std::ranges::count_if(requests, isSteady) >= std::ptrdiff_t{2} * limit;
    const bool isOneRound = std::ranges::none_of(requests, isWarm);
    TimeSums sums;
    std::vector<double> times;
    for (SentRequest &request : requests) {
        // One that is overdue counts whenever it ends, or the slowest would never count.
        request.isTimed = isOneRound || request.end == kNever
                          || (hasSteady ? isSteady(request) : isWarm(request));
        if (request.isTimed && isSuccess(request.status))
            sums.add(times.emplace_back(request.ms()));
    }
    // A step that failures cut short shows what it has.
    for (const SentRequest &request : times.empty() ? requests : std::span<SentRequest>()) {
        if (isSuccess(request.status))
            sums.add(times.emplace_back(request.ms()));
    }
    const bool hasDrifted = differsBetweenEnds(times, limit);
    std::ranges::sort(times);

    // Little's law leaves out the filling and the draining.
    const double perSecond =
        isOneRound
            ? sums.count / std::max(toSeconds(now - began), 1e-6)
            : 1e3 * limit / std::max(sums.meanMs() + msLost / std::max(timed.count, 1), 1e-3);
    const double failedShare = failures / static_cast<double>(requests.size());
    return {limit,
            static_cast<int>(requests.size()),
            failures,
            sums.count > 0 ? perSecond : 0,
            sums.meanMs(),
            nearestRank(times, 50),
            nearestRank(times, 95),
            std::hypot(sums.uncertainty(), std::sqrt(failedShare / std::max(timed.count, 1))),
            first,
            hasDrifted,
            failures == 0 && !hasWaited};
}

int limitAfter(int limit)
{
    int next = 2;
    while (next <= limit)
        next = (next & (next - 1)) == 0 ? next * 3 / 2 : next * 4 / 3;
    return next;
}

// Only at twice the knee is it clear whether more load just queues or lowers the throughput. If the
// steps are too noisy to show a knee, the load goes to four times.
bool hasLevelledOff(const std::vector<ProbeStep> &steps)
{
    const ProbeStep &last = steps.back();
    const double most = std::ranges::max(steps, {}, &ProbeStep::perSecond).perSecond;
    return last.limit >= 4 && std::ranges::any_of(steps, [&](const ProbeStep &lower) {
               const double doubt = std::hypot(last.uncertainty, lower.uncertainty);
               return (lower.limit * 2 <= last.limit && doubt < 0.15
                       && most < lower.perSecond * 1.05)
                      || (lower.limit * 4 <= last.limit
                          && most * (1 + doubt) < lower.perSecond * 1.5);
           });
}

bool haveFailuresRisen(const std::vector<ProbeStep> &steps)
{
    const ProbeStep &last = steps.back();
    double errors = 0;
    double requests = 0;
    for (const ProbeStep &step : steps) {
        errors += step.errors;
        requests += step.requests;
    }
    const double share = errors / requests;
    const double variance = last.requests * share * (1 - share) * (1 - last.requests / requests);
    return last.errors >= 3
           && last.errors - share * last.requests > 3.5 * std::sqrt(variance) + 0.5;
}

double changeOfSpeed(const ProbeStep &first, const ProbeStep &again)
{
    if (first.perSecond <= 0 || again.perSecond <= 0
        || std::abs(first.meanMs - again.meanMs) < kTimerNoiseMs)
        return 0;
    const double change = std::log(first.meanMs / again.meanMs);
    // Requests that are in flight together delay each other, and so count as one sample.
    const double doubt = std::hypot(first.uncertainty, again.uncertainty) * std::sqrt(again.limit);
    const bool hasAllMoved = again.p95Ms * 2 < first.p50Ms;
    return std::abs(change) > std::max(kReplayTolerance, 3 * doubt) || hasAllMoved ? change : 0;
}

} // namespace qs
