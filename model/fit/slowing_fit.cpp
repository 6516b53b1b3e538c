#include "slowing_fit.h"
#include "jumbled_line.h"

#include <algorithm>
#include <functional>

namespace qs {

namespace {

constexpr std::size_t kMinSamples = 12;

/// Whole numbers from `least` to `most`, each about `factor` times the one before.
std::vector<int> ladderOfLoads(int least, int most, double factor)
{
    std::vector<int> loads;
    for (int load = least; load < most; load = std::max(load + 1, static_cast<int>(load * factor)))
        loads.push_back(load);
    loads.push_back(most);
    return loads;
}

bool isLikelier(const Explanation &one, const Explanation &other)
{
    return one.logLikelihood > other.logLikelihood;
}

/// Tries each kind of server, and keeps all that it has tried.
class SlowingSearch
{
public:
    SlowingSearch(const Evidence &evidence, bool triesLines)
        : m_evidence(evidence), m_none(weigh({})), m_finalists{m_none}
    {
        if (triesLines && evidence.mostLoad() > 1)
            searchLines();
        searchSharing();
        std::ranges::stable_sort(m_finalists, isLikelier);
    }

    const Explanation &none() const { return m_none; }

    /// The best finalist after a penalty for each parameter; or a simpler one of its kind
    /// that predicts the same.
    Explanation simplest() const
    {
        const Explanation best = std::ranges::max(m_finalists, {}, [this](const Explanation &one) {
            // Two levels of load cannot tell cores from contention, and cores are the commoner.
            const bool isRare = one.slowing.contention > 0 && !one.slowing.cores;
            return one.logLikelihood
                   - tolerance() * (one.slowing.complexity() + (isRare ? 0.7 : 0));
        });
        Explanation chosen = best;
        for (const Explanation &other : m_finalists) {
            const int complexity = other.slowing.complexity();
            const bool isAkin =
                complexity == 0 || other.slowing.hasLine() == best.slowing.hasLine();
            if (isAkin && complexity < chosen.slowing.complexity()
                && widestGap(other, best).first < (complexity == 0 ? 0.06 : 0.03))
                chosen = other;
        }
        return chosen;
    }

    int doubtfulLoad(const Explanation &chosen) const
    {
        std::pair<double, int> widest{0.15, 0};
        for (const Explanation &other : m_tried) {
            if (other.logLikelihood >= m_finalists.front().logLikelihood - tolerance() * 2 / 3)
                widest = std::max(widest, widestGap(other, chosen));
        }
        return widest.second;
    }

private:
    Explanation weigh(const Slowing &slowing)
    {
        return m_tried.emplace_back(m_evidence.weigh(slowing));
    }

    // No real server matches any model exactly, so with many samples small differences between
    // models look decisive. The tolerance therefore grows with the gain in likelihood.
    double tolerance() const
    {
        return 3 + 0.02 * (m_finalists.front().logLikelihood - m_none.logLikelihood);
    }

    /// By what share the throughputs differ at most, and at which load.
    std::pair<double, int> widestGap(const Explanation &one, const Explanation &other) const
    {
        const int least =
            one.slowing.hasLine() || other.slowing.hasLine() ? 1 : m_evidence.leastLoad();
        std::pair<double, int> widest{};
        for (const int load : ladderOfLoads(least, m_evidence.mostLoad(), 1.2)) {
            const double ratio = one.slowing.throughput(load, one.meanWorkMs)
                                 / other.slowing.throughput(load, other.meanWorkMs);
            if (const double gap = std::abs(std::log(ratio)); gap > widest.first + 1e-9)
                widest = {gap, load};
        }
        return widest;
    }

    /// Maximises the likelihood from `low` to `high` by a grid search, refined with halving steps.
    static Explanation climb(double low, double high, int points,
                             const std::function<Explanation(double)> &at)
    {
        double step = (high - low) / points;
        std::pair best{low, at(low)};
        const auto tryAt = [&](double place) {
            if (place < low || place > high)
                return;
            if (const Explanation there = at(place); isLikelier(there, best.second))
                best = {place, there};
        };
        for (int point = 1; point <= points; ++point)
            tryAt(low + step * point);
        for (int round = 0; round < 6; ++round) {
            step /= 2;
            const double middle = best.first;
            tryAt(middle - step);
            tryAt(middle + step);
        }
        return best.second;
    }

    void searchLines()
    {
        const int most = m_evidence.mostLoad() - 1;
        Explanation best = weigh({1});
        const auto tryLine = [&](int workers, LineOrder order) {
            best = std::min(best, weigh({workers, order}), isLikelier);
        };
        for (const LineOrder order : {LineOrder::ByStart, LineOrder::Between, LineOrder::ByEnd}) {
            for (const int workers : ladderOfLoads(1, most, 1.04))
                tryLine(workers, order);
        }
        for (int step = best.slowing.workers / 50; step > 0; step /= 2) {
            const Slowing near = best.slowing;
            tryLine(near.workers - step, near.order);
            tryLine(std::min(most, near.workers + step), near.order);
        }
        m_finalists.push_back(best);

        // A long round trip makes the server look as if it had more workers.
        Explanation far = best;
        for (const int workers : ladderOfLoads(1, best.slowing.workers, 1.1)) {
            for (const LineOrder order : {LineOrder::ByStart, LineOrder::ByEnd}) {
                if (const double ms = m_evidence.roundTripFor(workers, order); ms > 0)
                    far = std::min(far, weigh({workers, order, ms}), isLikelier);
            }
        }
        m_finalists.push_back(far);
    }

    // Below the least load that was seen, any number of cores would fit as well as that one.
    void searchSharing()
    {
        const double least = std::log(m_evidence.leastLoad());
        const double most = std::log(m_evidence.mostLoad());
        const auto withContention = [&](std::optional<double> cores) {
            return climb(std::log(0.02) - most, std::log(5.0), 8, [&](double logContention) {
                return weigh({.cores = cores, .contention = std::exp(logContention)});
            });
        };
        m_finalists.push_back(climb(least, most, 24, [&](double logCores) {
            return weigh({.cores = std::exp(logCores)});
        }));
        m_finalists.push_back(withContention(std::nullopt));
        m_finalists.push_back(climb(
            least, most, 16, [&](double logCores) { return withContention(std::exp(logCores)); }));
    }

    const Evidence &m_evidence;
    std::vector<Explanation> m_tried;
    Explanation m_none;
    std::vector<Explanation> m_finalists; ///< The best of each kind; in the end, likeliest first.
};

Slowing withRoundNumbers(Slowing slowing)
{
    if (const std::optional<double> cores = slowing.cores) {
        const bool isWhole = std::abs(std::round(*cores) / *cores - 1) < 0.015;
        slowing.cores = isWhole ? std::round(*cores) : std::round(*cores * 100) / 100;
    }
    if (slowing.contention > 0) {
        const double scale = std::pow(10, 2 - std::floor(std::log10(slowing.contention)));
        slowing.contention = std::round(slowing.contention * scale) / scale;
    }
    return slowing;
}

/// For a single load level, where only the order within the queue shows the number of workers.
SlowingFit recountWorkers(const Evidence &evidence, const Slowing &line)
{
    std::vector<std::pair<double, int>> counts;
    for (int workers = std::max(1, line.workers / 4); workers <= line.workers + 2; ++workers)
        counts.emplace_back(likelihoodOfJumbledLine(evidence.busiest(), workers), workers);
    std::ranges::sort(counts, std::greater<>());
    const int workers = counts[0].second;
    const Explanation best = std::min({evidence.weigh({workers, LineOrder::ByStart}),
                                       evidence.weigh({workers, LineOrder::Between}),
                                       evidence.weigh({workers, LineOrder::ByEnd})},
                                      isLikelier);
    const bool isClear = counts[0].first - counts[1].first > 3;
    return {true, best.slowing, isClear ? 0 : 1};
}

/// The processor-sharing model whose mean work varies least across loads, whatever its likelihood.
Slowing evenestSharing(const Evidence &evidence, std::span<const double> contentions)
{
    constexpr int kCoresTried = 60;
    const double span = 1.0 * evidence.mostLoad() / evidence.leastLoad();
    Slowing best;
    double least = evidence.unevenness(best);
    for (int step = 0; step < kCoresTried; ++step) {
        const double cores = evidence.leastLoad() * std::pow(span, 1.0 * step / kCoresTried);
        for (const double contention : contentions) {
            const Slowing tried{.cores = cores, .contention = contention};
            if (const double unevenness = evidence.unevenness(tried); unevenness < least) {
                least = unevenness;
                best = tried;
            }
        }
    }
    return best;
}

// Maximum likelihood fits individual requests, but the run time depends on the mean at each load.
// If the real server matches no model, the two disagree, and the means are fitted instead.
Slowing truerToTheMeans(const Evidence &evidence, const Slowing &likeliest, bool triesContention)
{
    if (evidence.misfit(likeliest) <= kRoughMisfit)
        return likeliest;
    Slowing chosen = likeliest;
    const auto tryWith = [&](const std::vector<double> &contentions) {
        const Slowing even = evenestSharing(evidence, contentions);
        if (evidence.unevenness(even) < evidence.unevenness(chosen) / 2)
            chosen = even;
    };
    tryWith({0});
    if (triesContention) {
        std::vector<double> contentions(24);
        for (std::size_t step = 0; step < contentions.size(); ++step)
            contentions[step] = 0.05 * std::pow(1.3, step) / evidence.mostLoad();
        tryWith(contentions);
    }
    return chosen;
}

bool isRising(const Trend &trend)
{
    return trend.slope > 3.5 * trend.error;
}

} // namespace

// A likelihood alone would also reward a server that only makes the work look more like a gamma
// distribution. So it must be backed by something that holds for work of any distribution.
SlowingFit fitSlowing(const Evidence &evidence, bool hasExactTimes)
{
    if (evidence.size() < kMinSamples)
        return {};
    const bool hasContrast =
        evidence.isComparable() && evidence.mostLoad() * 2 >= evidence.leastLoad() * 3
        && (evidence.mostLoad() >= evidence.leastLoad() * 2 || evidence.leastLoad() >= 8);
    const SlowingSearch search(evidence, hasExactTimes);
    const Explanation best = search.simplest();
    const double gain = best.logLikelihood - search.none().logLikelihood;
    const Trend trend = evidence.trendWithLoad();

    const bool slowsWithLoad = hasContrast && (isRising(trend) || (gain > 25 && trend.slope > 0));
    const bool showsLine =
        best.slowing.hasLine() && gain > 8
        && (best.spread * 25 < search.none().spread
            || (evidence.isComparable() && isRising(evidence.trendWithPlaceInLine())));
    if (showsLine && !hasContrast && best.slowing.workers <= kMaxJumbledWorkers
        && best.spread > 0.002)
        return recountWorkers(evidence, best.slowing);
    if (best.slowing.complexity() > 0 && (slowsWithLoad || showsLine)) {
        const int unseen = evidence.unseenLoad();
        // Two levels of load cannot tell cores from contention.
        const Slowing chosen =
            hasContrast ? truerToTheMeans(evidence, best.slowing, unseen == 0) : best.slowing;
        // A queue shows its workers at any load above them. Sharing is known only at measured
        // loads.
        const int doubtful =
            chosen.shares() && unseen > 0 ? unseen : search.doubtfulLoad(evidence.weigh(chosen));
        return {true, withRoundNumbers(chosen), doubtful, evidence.misfit(chosen)};
    }
    if (hasContrast && trend.slope + 2 * trend.error < 0.25)
        return {true, {}, search.doubtfulLoad(search.none()), evidence.misfit({})};
    return {};
}

} // namespace qs
