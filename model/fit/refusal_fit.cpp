#include "refusal_fit.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace qs {

// Each kind of rule gives every request a level: how many others were in flight, how many came in
// the last second, how empty a bucket was. The right rule has the refusals above some level, and
// the rest below it.

namespace {

/// Requests before and after the first refusal that are looked at.
constexpr std::ptrdiff_t kRefusalReach = 20'000;
/// By how much the server's view of when a request came may differ from the client's.
constexpr double kArrivalSlackMs = 2;

struct TimedRequest
{
    double start = 0;
    double end = 0;
    bool refused = false;

    /// The slack is applied in the direction that agrees with the outcome.
    double slack() const { return refused ? kArrivalSlackMs : -kArrivalSlackMs; }
};

using TimedRequests = std::vector<TimedRequest>;

struct Threshold
{
    int level = 1;
    /// The share of refusals that it misses, and the share of the rest that it would refuse.
    double error = 2;
};

class LevelCounts
{
public:
    void add(std::size_t level, bool refused)
    {
        m_counts.resize(std::max(m_counts.size(), level + 2));
        ++(refused ? m_counts[level].refused : m_counts[level].taken);
        ++(refused ? m_all.refused : m_all.taken);
    }

    Threshold bestThreshold() const
    {
        Threshold best;
        Count below;
        for (std::size_t level = 1; level < m_counts.size(); ++level) {
            below.refused += m_counts[level - 1].refused;
            below.taken += m_counts[level - 1].taken;
            const double error = below.refused / std::max(m_all.refused, 1.0)
                                 + (m_all.taken - below.taken) / std::max(m_all.taken, 1.0);
            if (error < best.error)
                best = {static_cast<int>(level), error};
        }
        return best;
    }

private:
    struct Count
    {
        double refused = 0;
        double taken = 0;
    };

    std::vector<Count> m_counts;
    Count m_all;
};

TimedRequests requestsAroundFirstRefusal(const Measurement &measurement)
{
    const std::vector<Observation> &all = measurement.requests;
    const auto first = std::ranges::find(all, Observation::Outcome::Refused, &Observation::outcome);
    TimedRequests requests;
    for (const Observation &request :
         std::span(first - std::min(kRefusalReach, first - all.begin()),
                   first + std::min(kRefusalReach, all.end() - first))) {
        requests.push_back({toMs(request.start - all.front().start),
                            toMs(request.end - all.front().start),
                            request.outcome == Observation::Outcome::Refused});
    }
    return requests;
}

void countInFlight(const TimedRequests &requests, LevelCounts &counts)
{
    std::vector<double> starts;
    std::vector<double> ends;
    for (const TimedRequest &request : requests) {
        if (!request.refused) {
            starts.push_back(request.start);
            ends.push_back(request.end);
        }
    }
    std::ranges::sort(ends);
    const auto upTo = [](const std::vector<double> &times, double moment) {
        return std::ranges::upper_bound(times, moment) - times.begin();
    };
    const auto inFlightAt = [&](double moment) {
        return upTo(starts, moment) - upTo(ends, moment);
    };
    std::ptrdiff_t taken = 0;
    for (const TimedRequest &request : requests) {
        const std::ptrdiff_t level =
            request.refused ? std::max(inFlightAt(request.start), inFlightAt(request.end))
                            : taken++ - upTo(ends, request.start);
        counts.add(std::max<std::ptrdiff_t>(level, 0), request.refused);
    }
}

/// `opening(moment)` is when the window that counts at that moment began.
template <typename Opening>
void countInWindow(const TimedRequests &requests, LevelCounts &counts, Opening opening)
{
    std::vector<double> taken;
    for (const TimedRequest &request : requests) {
        const double from = opening(request.start - request.slack());
        counts.add(taken.end() - std::ranges::upper_bound(taken, from), request.refused);
        if (!request.refused)
            taken.push_back(request.start);
    }
}

void countInFixedWindow(const TimedRequests &requests, LevelCounts &counts, double spanMs)
{
    constexpr int kPhases = 25;
    std::optional<LevelCounts> best;
    for (int phase = 0; phase < kPhases; ++phase) {
        const double edge = spanMs * phase / kPhases;
        LevelCounts with = counts;
        countInWindow(requests, with, [&](double moment) {
            return edge + std::floor((moment - edge) / spanMs) * spanMs;
        });
        if (!best || with.bestThreshold().error < best->bestThreshold().error)
            best = std::move(with);
    }
    counts = best.value_or(counts);
}

void countInBucket(const TimedRequests &requests, LevelCounts &counts, double perMs)
{
    double missing = 0;
    double before = 0;
    for (const TimedRequest &request : requests) {
        missing =
            std::max(0.0, missing - perMs * (request.start - std::exchange(before, request.start)));
        const double slack = std::clamp(perMs * request.slack(), -0.25, 0.25);
        counts.add(static_cast<std::size_t>(std::ceil(std::max(0.0, missing + slack))),
                   request.refused);
        missing += request.refused ? 0 : 1;
    }
}

class RefusalSearch
{
public:
    explicit RefusalSearch(std::span<const Measurement> measurements)
    {
        for (const Measurement &measurement : measurements)
            describe(m_all.emplace_back(requestsAroundFirstRefusal(measurement)));
    }

    std::optional<RefusalRule> run()
    {
        if (m_refusalsMs.empty())
            return std::nullopt;
        // A server that is full takes no more until a request has ended.
        if (!m_sawAnEnd && m_reopened)
            fitBucketToBurst();
        const Threshold full = thresholdOf(countInFlight);
        offer(full.error, {full.level});
        // So few refusals count only if they came at a load that no accepted request saw.
        if (m_refusalsMs.size() < 4 && full.error > 0 && m_takenBetween < 8)
            return std::nullopt;
        if (m_error > kMargin) {
            tryWindows(RateAlgorithm::Sliding);
            tryBuckets();
            tryWindows(RateAlgorithm::Fixed);
        }
        if (m_error > (m_refusalsMs.size() < 8 ? 0.05 : 0.2))
            return std::nullopt;
        m_rule.isFromOneBurst = !m_sawAnEnd;
        std::ranges::sort(m_refusalsMs);
        m_rule.answerMs = m_refusalsMs[m_refusalsMs.size() / 2];
        // A refusal that takes longer than a served request is a timeout, not admission control.
        return m_rule.answerMs <= typicalServedMs() * 1.2 + kArrivalSlackMs ? std::optional(m_rule)
                                                                            : std::nullopt;
    }

private:
    /// How much lower a rule's error must be than that of a simpler rule.
    static constexpr double kMargin = 0.02;

    void describe(const TimedRequests &requests)
    {
        const auto first = std::ranges::find(requests, true, &TimedRequest::refused);
        int taken = 0;
        int takenBetween = 0;
        double lastRefusal = 0;
        double refusalsOver = 0;
        bool isTakenAgain = false;
        for (auto request = first; request != requests.end(); ++request) {
            if (request->refused) {
                m_refusalsMs.push_back(request->end - request->start);
                takenBetween = taken;
                lastRefusal = request->start;
                refusalsOver = std::max(refusalsOver, request->end + kArrivalSlackMs);
                m_reopened = m_reopened || isTakenAgain;
            } else {
                ++taken;
                isTakenAgain = isTakenAgain || request->start > first->end + kArrivalSlackMs;
                m_reopenedMs = std::max(m_reopenedMs, request->start - requests.front().start);
            }
        }
        if (first == requests.end())
            return;
        m_takenBetween += takenBetween;
        m_betweenMs += lastRefusal - first->start;
        m_sawAnEnd = m_sawAnEnd || std::ranges::any_of(requests, [&](const TimedRequest &request) {
                         return !request.refused && request.end > first->start - kArrivalSlackMs
                                && request.end < refusalsOver;
                     });
    }

    double typicalServedMs() const
    {
        std::vector<double> times{0};
        for (const TimedRequests &requests : m_all) {
            for (const TimedRequest &request : requests) {
                if (!request.refused)
                    times.push_back(request.end - request.start);
            }
        }
        std::ranges::sort(times);
        return times[times.size() / 2];
    }

    Threshold
    thresholdOf(const std::function<void(const TimedRequests &, LevelCounts &)> &count) const
    {
        LevelCounts counts;
        for (const TimedRequests &requests : m_all)
            count(requests, counts);
        return counts.bestThreshold();
    }

    void offer(double error, const RefusalRule &rule)
    {
        if (error < m_error - kMargin) {
            m_error = error;
            m_rule = rule;
        }
    }

    void tryWindows(RateAlgorithm algorithm)
    {
        for (const double spanMs : {1e3, 6e4, 1e4, 5e3, 2e3, 500.0, 250.0, 200.0, 100.0}) {
            // A window length can be tested only if the server accepted requests again that much
            // later.
            if (m_error <= kMargin
                || spanMs * (algorithm == RateAlgorithm::Fixed ? 1 : 0.9) > m_reopenedMs)
                continue;
            const Threshold found = thresholdOf([&](const TimedRequests &requests,
                                                    LevelCounts &counts) {
                if (algorithm == RateAlgorithm::Fixed)
                    countInFixedWindow(requests, counts, spanMs);
                else
                    countInWindow(requests, counts, [&](double moment) { return moment - spanMs; });
            });
            offer(found.error, {.rate = {found.level, fromMs(spanMs), algorithm}});
        }
    }

    // A bucket that is kept empty lets requests through at just its rate. One that had time to
    // fill up may be faster than that.
    void tryBuckets()
    {
        if (m_takenBetween < 3 || m_betweenMs < 10 * kArrivalSlackMs)
            return;
        const double seen = m_takenBetween / m_betweenMs * 1e3;
        std::vector<double> rates{std::max(1.0, std::round(seen / 5) * 5),
                                  std::max(1.0, std::round(seen)), seen};
        for (int step = 1; step < 200; ++step) {
            rates.push_back(seen * std::pow(1.01, step));
            if (step < 30)
                rates.push_back(seen / std::pow(1.01, step));
        }
        Threshold best;
        double bestRate = seen;
        for (const double perSecond : rates) {
            const Threshold found = thresholdOfBucket(perSecond);
            if (found.error < best.error - kMargin / 4) {
                best = found;
                bestRate = perSecond;
            }
        }
        offerBucket(best, bestRate);
    }

    // So few were let through that many rates fit alike. This takes the middle one.
    void fitBucketToBurst()
    {
        const double seen = m_takenBetween / m_betweenMs * 1e3;
        std::vector<std::pair<Threshold, double>> best;
        for (int step = -70; step <= 70; ++step) {
            const double perSecond = seen * std::pow(1.02, step);
            const Threshold found = thresholdOfBucket(perSecond);
            if (!best.empty() && found.error < best.front().first.error)
                best.clear();
            if (best.empty() || found.error == best.front().first.error)
                best.emplace_back(found, perSecond);
        }
        offerBucket(best[best.size() / 2].first, best[best.size() / 2].second);
    }

    Threshold thresholdOfBucket(double perSecond) const
    {
        return thresholdOf([&](const TimedRequests &requests, LevelCounts &counts) {
            countInBucket(requests, counts, perSecond / 1e3);
        });
    }

    void offerBucket(const Threshold &size, double perSecond)
    {
        const Time per = std::max(Time(1), fromMs(size.level / perSecond * 1e3));
        offer(size.error, {.rate = {size.level, per, RateAlgorithm::Bucket}});
    }

    std::vector<TimedRequests> m_all;
    std::vector<double> m_refusalsMs;
    int m_takenBetween = 0; ///< Between the first refusal of a measurement and its last.
    double m_betweenMs = 0;
    double m_reopenedMs = 0; ///< The latest that a request was taken after a refusal.
    bool m_reopened = false; ///< One was taken between refusals, and cannot have overtaken them.
    bool m_sawAnEnd = false; ///< One that was taken ended while others were being refused.
    double m_error = 2;
    RefusalRule m_rule;
};

} // namespace

std::optional<RefusalRule> fitRefusals(std::span<const Measurement> measurements)
{
    return RefusalSearch(measurements).run();
}

} // namespace qs
