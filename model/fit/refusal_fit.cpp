#include "refusal_fit.h"

#include <algorithm>
#include <array>
#include <utility>

namespace qs {

// Each kind of limit gives every request a level: how many others were in flight, how many came in
// the last second, how empty a bucket was. Under the right one, the refusals begin at some level.
// A level never depends on what became of the request itself, so chance fits none.

namespace {

/// Requests before and after the first failure that are looked at.
constexpr std::ptrdiff_t kRefusalReach = 20'000;
/// The logarithm of how much likelier than chance a limit must make the failures.
constexpr double kLeastGain = 9;
/// The same for a rate over a concurrency limit, since many more rates are tried.
constexpr double kCostOfRate = 4;
/// The longest comes first and wins a tie, since it allows the least.
constexpr std::array kWindowSeconds{60.0, 30.0, 20.0, 15.0, 12.0, 10.0, 9.0,  8.0, 7.0, 6.0,
                                    5.0,  4.0,  3.0,  2.0,  1.0,  0.5,  0.25, 0.2, 0.1};

struct Arrival
{
    double start = 0;
    double end = 0;
    bool failed = false;
};

using Arrivals = std::vector<Arrival>;

struct FailureCount
{
    double failed = 0;
    double all = 0;

    double share() const { return all > 0 ? failed / all : 0; }
    double logLikelihood() const
    {
        const auto term = [this](double count) {
            return count > 0 ? count * std::log(count / all) : 0;
        };
        return term(failed) + term(all - failed);
    }
};

struct Threshold
{
    int level = 1;
    double gain = 0;
    FailureCount above;
    FailureCount below;
    FailureCount farBelow; ///< Where no error in the timing can explain a failure.

    double explainedShare() const { return above.failed / (above.failed + below.failed); }
};

class LevelCounts
{
public:
    void add(std::size_t level, bool failed)
    {
        m_counts.resize(std::max(m_counts.size(), level + 1));
        for (FailureCount *count : {&m_counts[level], &m_all})
            *count = {count->failed + (failed ? 1 : 0), count->all + 1};
    }

    Threshold likeliestThreshold() const
    {
        Threshold best;
        std::vector<FailureCount> sums(1);
        for (std::size_t level = 1; level < m_counts.size(); ++level) {
            const FailureCount below{sums.back().failed + m_counts[level - 1].failed,
                                     sums.back().all + m_counts[level - 1].all};
            sums.push_back(below);
            const FailureCount above{m_all.failed - below.failed, m_all.all - below.all};
            const double gain =
                above.logLikelihood() + below.logLikelihood() - m_all.logLikelihood();
            if (gain > best.gain && above.share() > below.share())
                best = {static_cast<int>(level), gain, above, below, sums[level / 2]};
        }
        return best;
    }

private:
    std::vector<FailureCount> m_counts;
    FailureCount m_all;
};

void countInFlight(const Arrivals &arrivals, LevelCounts &counts, double roundTripMs)
{
    std::vector<double> ends;
    for (const Arrival &arrival : arrivals) {
        for (; !ends.empty() && ends.front() <= arrival.start; ends.pop_back())
            std::ranges::pop_heap(ends, std::greater());
        counts.add(ends.size(), arrival.failed);
        if (!arrival.failed) {
            ends.push_back(arrival.end - roundTripMs);
            std::ranges::push_heap(ends, std::greater());
        }
    }
}

/// `opening(moment)` is when the window that counts at that moment began.
template <typename Opening>
void countInWindow(const Arrivals &arrivals, LevelCounts &counts, Opening opening)
{
    std::vector<double> taken;
    for (const Arrival &arrival : arrivals) {
        counts.add(taken.end() - std::ranges::lower_bound(taken, opening(arrival.start)),
                   arrival.failed);
        if (!arrival.failed)
            taken.push_back(arrival.start);
    }
}

void countInBucket(const Arrivals &arrivals, LevelCounts &counts, double perMs)
{
    double missing = 0;
    double before = arrivals.empty() ? 0 : arrivals.front().start;
    for (const Arrival &arrival : arrivals) {
        missing =
            std::max(0.0, missing - perMs * (arrival.start - std::exchange(before, arrival.start)));
        counts.add(static_cast<std::size_t>(std::ceil(missing)), arrival.failed);
        missing += arrival.failed ? 0 : 1;
    }
}

/// When the server accepted requests again, after the longest time in which it had refused all.
double reopeningIn(const Arrivals &arrivals)
{
    std::pair<double, double> longest;
    double lastTaken = arrivals.empty() ? 0 : arrivals.front().start;
    bool wasRefusing = false;
    for (const Arrival &arrival : arrivals) {
        if (std::exchange(wasRefusing, arrival.failed) && !arrival.failed)
            longest = std::max(longest, {arrival.start - lastTaken, arrival.start});
        lastTaken = arrival.failed ? lastTaken : arrival.start;
    }
    return longest.second;
}

/// Looks for the limit behind one status.
class RefusalSearch
{
public:
    RefusalSearch(std::span<const Measurement> measurements, Status status) : m_status(status)
    {
        for (const Measurement &measurement : measurements)
            add(measurement.requests);
        std::ranges::sort(m_failedMs);
        std::ranges::sort(m_takenMs);
    }

    void addTo(RefusalRule &rule)
    {
        const auto quick = [](const std::vector<double> &times) {
            return times[times.size() / 10];
        };
        if (m_takenMs.empty())
            return;
        // A failure that is not much quicker than a success may have waited in a queue.
        const double roundTripMs = 2 * quick(m_failedMs) < quick(m_takenMs) ? quick(m_failedMs) : 0;
        Threshold full;
        // The server has room again a moment before its client hears of it.
        for (const double lagMs : {0.0, roundTripMs, roundTripMs + 1, roundTripMs + 3}) {
            full = std::ranges::max(full,
                                    thresholdOf([&](const Arrivals &arrivals, LevelCounts &counts) {
                                        countInFlight(arrivals, counts, lagMs);
                                    }),
                                    {}, &Threshold::gain);
        }
        tryWindows();
        tryBuckets();
        // A server that is kept full also accepts requests at a steady rate.
        const bool isRate = m_best.gain > (m_sawAnEnd ? 1.2 : 1) * full.gain + kCostOfRate;
        const Threshold &found = isRate ? m_best : full;
        if (found.gain < kLeastGain + (isRate ? kCostOfRate : 0))
            return;
        if (isRate)
            rule.rate = m_rate;
        else
            rule.maxInFlight = std::min(rule.maxInFlight, found.level);
        rule.statuses[m_status] =
            !isRate && found.farBelow.failed >= 3 ? found.farBelow.share() : 0;
        rule.roundTrip = std::max(rule.roundTrip, fromMs(roundTripMs));
        rule.isAmbiguous = rule.isAmbiguous || !m_sawAnEnd;
        rule.isRough = rule.isRough || std::min(found.above.share(), found.explainedShare()) < 0.6;
    }

private:
    void add(const std::vector<Observation> &all)
    {
        const auto first = std::ranges::find(all, m_status, &Observation::failure);
        Arrivals &arrivals = m_all.emplace_back();
        int taken = 0;
        int takenBetween = 0;
        Time between{};
        for (const Observation &request :
             std::span(first - std::min(kRefusalReach, first - all.begin()),
                       first + std::min(kRefusalReach, all.end() - first))) {
            const Arrival &arrival = arrivals.emplace_back(
                Arrival{toMs(request.start), toMs(request.end), request.failure == m_status});
            (arrival.failed ? m_failedMs : m_takenMs).push_back(arrival.end - arrival.start);
            if (arrival.failed) {
                takenBetween = taken;
                between = request.start - first->start;
            } else if (first != all.end() && request.start > first->start) {
                ++taken;
                m_lastTakenMs = std::max(m_lastTakenMs, arrival.start - arrivals.front().start);
            }
        }
        m_takenBetween += takenBetween;
        m_betweenMs += toMs(between);
        m_sawAnEnd =
            m_sawAnEnd
            || (first != all.end() && std::ranges::any_of(all, [&](const Observation &request) {
                    return request.failure != m_status && request.end > first->start
                           && request.end < first->start + between;
                }));
    }

    template <typename Count>
    Threshold thresholdOf(Count count) const
    {
        LevelCounts counts;
        for (const Arrivals &arrivals : m_all)
            count(arrivals, counts);
        return counts.likeliestThreshold();
    }

    // An outage also comes at some level of some rate, but explains little of the rest.
    void offer(const Threshold &found, const RateSettings &rate)
    {
        if (found.gain > m_best.gain + 1 && found.above.share() > 0.5
            && found.explainedShare() > 0.5) {
            m_best = found;
            m_rate = rate;
        }
    }

    void tryWindows()
    {
        for (const double seconds : kWindowSeconds) {
            const double spanMs = seconds * 1e3;
            const auto tryWindow = [&](RateAlgorithm algorithm, auto openingIn) {
                const Threshold found =
                    thresholdOf([&](const Arrivals &arrivals, LevelCounts &counts) {
                        countInWindow(arrivals, counts, openingIn(arrivals));
                    });
                offer(found, {found.level, fromMs(spanMs), algorithm});
            };
            // A length can be tested only if the server accepted requests again that much later.
            if (spanMs > m_lastTakenMs)
                continue;
            // The first request after a window opens the next.
            tryWindow(RateAlgorithm::Fixed, [&](const Arrivals &) {
                return [&spanMs,
                        opened = -std::numeric_limits<double>::infinity()](double moment) mutable {
                    return opened = moment >= opened + spanMs ? moment : opened;
                };
            });
            // Windows follow the server's clock, which in its own log is that of the requests.
            for (const bool isSameClock : {true, false}) {
                tryWindow(RateAlgorithm::Fixed, [&](const Arrivals &arrivals) {
                    return [&spanMs,
                            edge = isSameClock ? 0 : reopeningIn(arrivals) - 1](double moment) {
                        return edge + std::floor((moment - edge) / spanMs) * spanMs;
                    };
                });
            }
            tryWindow(RateAlgorithm::Sliding, [&](const Arrivals &) {
                return [&spanMs](double moment) { return moment - spanMs; };
            });
        }
    }

    // A bucket that is kept empty lets requests through at just its rate. One that had time to
    // fill up is faster than that. Of rates that fit alike, this takes the middle one.
    void tryBuckets()
    {
        if (m_takenBetween == 0 || m_betweenMs <= 0)
            return;
        std::vector<std::pair<Threshold, double>> best;
        for (int step = -70; step <= 210; ++step) {
            const double perMs = m_takenBetween / m_betweenMs * std::pow(1.01, step);
            const Threshold found = thresholdOf([&](const Arrivals &arrivals, LevelCounts &counts) {
                countInBucket(arrivals, counts, perMs);
            });
            if (!best.empty() && found.gain > best.front().first.gain)
                best.clear();
            if (best.empty() || found.gain == best.front().first.gain)
                best.emplace_back(found, perMs);
        }
        const auto &[size, perMs] = best[best.size() / 2];
        offer(size,
              {size.level, std::max(Time(1), fromMs(size.level / perMs)), RateAlgorithm::Bucket});
    }

    Status m_status;
    std::vector<Arrivals> m_all;
    std::vector<double> m_failedMs;
    std::vector<double> m_takenMs;
    int m_takenBetween = 0; ///< Between the first failure of a measurement and its last.
    double m_betweenMs = 0;
    double m_lastTakenMs = 0; ///< The latest that a request was accepted after a failure.
    bool m_sawAnEnd = false;  ///< One that was accepted ended while others were failing.
    Threshold m_best;
    RateSettings m_rate;
};

} // namespace

RefusalRule fitRefusals(std::span<const Measurement> measurements)
{
    constexpr std::size_t kMaxStatuses = 4;
    std::map<Status, int> counts;
    for (const Measurement &measurement : measurements) {
        for (const Observation &request : measurement.requests) {
            if (request.failure != Status::None)
                ++counts[request.failure];
        }
    }
    std::vector<std::pair<Status, int>> statuses(counts.begin(), counts.end());
    std::ranges::sort(statuses, {}, &std::pair<Status, int>::second);
    RefusalRule rule;
    // The commonest comes last, and so has the last word on the rate.
    for (const auto &[status, count] :
         std::span(statuses).last(std::min(statuses.size(), kMaxStatuses)))
        RefusalSearch(measurements, status).addTo(rule);
    return rule;
}

} // namespace qs
