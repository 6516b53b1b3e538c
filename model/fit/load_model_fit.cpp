#include "load_model_fit.h"
#include "reordered_queue.h"

#include <algorithm>
#include <functional>

namespace qs {

namespace {

constexpr std::size_t kMinSamples = 12;

/// Whole numbers from `least` to `most`, each about `factor` times the one before.
std::vector<int> geometricLoads(int least, int most, double factor)
{
    std::vector<int> loads;
    for (int load = least; load < most; load = std::max(load + 1, static_cast<int>(load * factor)))
        loads.push_back(load);
    loads.push_back(most);
    return loads;
}

bool isLikelier(const ScoredModel &one, const ScoredModel &other)
{
    return one.logLikelihood > other.logLikelihood;
}

/// Tries each kind of server, and keeps all that it has tried.
class LoadModelSearch
{
public:
    LoadModelSearch(const SampleSet &samples, bool triesQueues)
        : m_samples(samples), m_none(score({})), m_finalists{m_none}
    {
        if (triesQueues && samples.mostLoad() > 1)
            searchQueues();
        searchSharing();
        std::ranges::stable_sort(m_finalists, isLikelier);
    }

    const ScoredModel &none() const { return m_none; }

    /// The best finalist after a penalty for each parameter; or a simpler one of its kind
    /// that predicts the same.
    ScoredModel simplest() const
    {
        const ScoredModel best = std::ranges::max(m_finalists, {}, [this](const ScoredModel &one) {
            // Two levels of load cannot tell cores from contention, and cores are the commoner.
            const bool isRare = one.model.contention > 0 && !one.model.cores;
            return one.logLikelihood
                   - tolerance() * (one.model.parameterCount() + (isRare ? 0.7 : 0));
        });
        ScoredModel chosen = best;
        for (const ScoredModel &other : m_finalists) {
            const int parameterCount = other.model.parameterCount();
            const bool isSameFamily =
                parameterCount == 0 || other.model.hasQueue() == best.model.hasQueue();
            if (isSameFamily && parameterCount < chosen.model.parameterCount()
                && widestGap(other, best).first < (parameterCount == 0 ? 0.06 : 0.03))
                chosen = other;
        }
        return chosen;
    }

    int mostUncertainLoad(const ScoredModel &chosen) const
    {
        std::pair<double, int> widest{0.15, 0};
        for (const ScoredModel &other : m_tried) {
            if (other.logLikelihood >= m_finalists.front().logLikelihood - tolerance() * 2 / 3)
                widest = std::max(widest, widestGap(other, chosen));
        }
        return widest.second;
    }

private:
    ScoredModel score(const LoadModel &model)
    {
        return m_tried.emplace_back(m_samples.score(model));
    }

    // No real server matches any model exactly, so with many samples small differences between
    // models look decisive. The tolerance therefore grows with the gain in likelihood.
    double tolerance() const
    {
        return 3 + 0.02 * (m_finalists.front().logLikelihood - m_none.logLikelihood);
    }

    /// By what share the throughputs differ at most, and at which load.
    std::pair<double, int> widestGap(const ScoredModel &one, const ScoredModel &other) const
    {
        const int least =
            one.model.hasQueue() || other.model.hasQueue() ? 1 : m_samples.leastLoad();
        std::pair<double, int> widest{};
        for (const int load : geometricLoads(least, m_samples.mostLoad(), 1.2)) {
            const double ratio = one.model.throughput(load, one.meanWorkMs)
                                 / other.model.throughput(load, other.meanWorkMs);
            if (const double gap = std::abs(std::log(ratio)); gap > widest.first + 1e-9)
                widest = {gap, load};
        }
        return widest;
    }

    /// Maximises the likelihood from `low` to `high` by a grid search, refined with halving steps.
    static ScoredModel maximise(double low, double high, int points,
                                const std::function<ScoredModel(double)> &at)
    {
        double step = (high - low) / points;
        std::pair best{low, at(low)};
        const auto tryAt = [&](double place) {
            if (place < low || place > high)
                return;
            if (const ScoredModel there = at(place); isLikelier(there, best.second))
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

    void searchQueues()
    {
        const int most = m_samples.mostLoad() - 1;
        ScoredModel best = score({1});
        const auto tryQueue = [&](int workers, QueueOrder order) {
            best = std::min(best, score({workers, order}), isLikelier);
        };
        for (const QueueOrder order :
             {QueueOrder::ByStart, QueueOrder::Between, QueueOrder::ByEnd}) {
            for (const int workers : geometricLoads(1, most, 1.04))
                tryQueue(workers, order);
        }
        for (int step = best.model.workers / 50; step > 0; step /= 2) {
            const LoadModel near = best.model;
            tryQueue(near.workers - step, near.order);
            tryQueue(std::min(most, near.workers + step), near.order);
        }
        m_finalists.push_back(best);

        // A long round trip makes the server look as if it had more workers.
        ScoredModel far = best;
        for (const int workers : geometricLoads(1, best.model.workers, 1.1)) {
            for (const QueueOrder order : {QueueOrder::ByStart, QueueOrder::ByEnd}) {
                if (const double ms = m_samples.roundTripFor(workers, order); ms > 0)
                    far = std::min(far, score({workers, order, ms}), isLikelier);
            }
        }
        m_finalists.push_back(far);
    }

    // Below the least load that was seen, any number of cores would fit as well as that one.
    void searchSharing()
    {
        const double least = std::log(m_samples.leastLoad());
        const double most = std::log(m_samples.mostLoad());
        const auto withContention = [&](std::optional<double> cores) {
            return maximise(std::log(0.02) - most, std::log(5.0), 8, [&](double logContention) {
                return score({.cores = cores, .contention = std::exp(logContention)});
            });
        };
        m_finalists.push_back(maximise(least, most, 24, [&](double logCores) {
            return score({.cores = std::exp(logCores)});
        }));
        m_finalists.push_back(withContention(std::nullopt));
        m_finalists.push_back(maximise(
            least, most, 16, [&](double logCores) { return withContention(std::exp(logCores)); }));
    }

    const SampleSet &m_samples;
    std::vector<ScoredModel> m_tried;
    ScoredModel m_none;
    std::vector<ScoredModel> m_finalists; ///< The best of each kind; in the end, likeliest first.
};

LoadModel withRoundNumbers(LoadModel model)
{
    if (const std::optional<double> cores = model.cores) {
        const bool isWhole = std::abs(std::round(*cores) / *cores - 1) < 0.015;
        model.cores = isWhole ? std::round(*cores) : std::round(*cores * 100) / 100;
    }
    if (model.contention > 0) {
        const double scale = std::pow(10, 2 - std::floor(std::log10(model.contention)));
        model.contention = std::round(model.contention * scale) / scale;
    }
    return model;
}

/// For a single load level, where only the order within the queue shows the number of workers.
LoadModelFit recountWorkers(const SampleSet &samples, const LoadModel &queued)
{
    std::vector<std::pair<double, int>> counts;
    for (int workers = std::max(1, queued.workers / 4); workers <= queued.workers + 2; ++workers)
        counts.emplace_back(logLikelihoodOverOrders(samples.busiest(), workers), workers);
    std::ranges::sort(counts, std::greater<>());
    const int workers = counts[0].second;
    const ScoredModel best = std::min({samples.score({workers, QueueOrder::ByStart}),
                                       samples.score({workers, QueueOrder::Between}),
                                       samples.score({workers, QueueOrder::ByEnd})},
                                      isLikelier);
    const bool isClear = counts[0].first - counts[1].first > 3;
    return {true, best.model, isClear ? 0 : 1};
}

/// The processor-sharing model whose mean work varies least across loads, whatever its likelihood.
LoadModel leastVarianceSharing(const SampleSet &samples, std::span<const double> contentions)
{
    constexpr int kCoresTried = 60;
    const double span = 1.0 * samples.mostLoad() / samples.leastLoad();
    LoadModel best;
    double least = samples.varianceAcrossLoads(best);
    for (int step = 0; step < kCoresTried; ++step) {
        const double cores = samples.leastLoad() * std::pow(span, 1.0 * step / kCoresTried);
        for (const double contention : contentions) {
            const LoadModel tried{.cores = cores, .contention = contention};
            if (const double varianceAcrossLoads = samples.varianceAcrossLoads(tried);
                varianceAcrossLoads < least) {
                least = varianceAcrossLoads;
                best = tried;
            }
        }
    }
    return best;
}

// Maximum likelihood fits individual requests, but the run time depends on the mean at each load.
// If the real server matches no model, the two disagree, and the means are fitted instead.
LoadModel refitToMeanWork(const SampleSet &samples, const LoadModel &likeliest,
                          bool triesContention)
{
    if (samples.worstError(likeliest) <= kRoughFitError)
        return likeliest;
    LoadModel chosen = likeliest;
    const auto tryWith = [&](const std::vector<double> &contentions) {
        const LoadModel even = leastVarianceSharing(samples, contentions);
        if (samples.varianceAcrossLoads(even) < samples.varianceAcrossLoads(chosen) / 2)
            chosen = even;
    };
    tryWith({0});
    if (triesContention) {
        std::vector<double> contentions(24);
        for (std::size_t step = 0; step < contentions.size(); ++step)
            contentions[step] = 0.05 * std::pow(1.3, step) / samples.mostLoad();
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
LoadModelFit fitLoadModel(const SampleSet &samples, bool hasExactTimes)
{
    if (samples.size() < kMinSamples)
        return {};
    const bool hasLoadRange =
        samples.isComparable() && samples.mostLoad() * 2 >= samples.leastLoad() * 3
        && (samples.mostLoad() >= samples.leastLoad() * 2 || samples.leastLoad() >= 8);
    const LoadModelSearch search(samples, hasExactTimes);
    const ScoredModel best = search.simplest();
    const double gain = best.logLikelihood - search.none().logLikelihood;
    const Trend trend = samples.trendWithLoad();

    const bool slowsWithLoad = hasLoadRange && (isRising(trend) || (gain > 25 && trend.slope > 0));
    const bool showsQueue =
        best.model.hasQueue() && gain > 8
        && (best.spread * 25 < search.none().spread
            || (samples.isComparable() && isRising(samples.trendWithQueuePosition())));
    if (showsQueue && !hasLoadRange && best.model.workers <= kMaxReorderedWorkers
        && best.spread > 0.002)
        return recountWorkers(samples, best.model);
    if (best.model.parameterCount() > 0 && (slowsWithLoad || showsQueue)) {
        const int unseen = samples.unseenLoad();
        // Two levels of load cannot tell cores from contention.
        const LoadModel chosen =
            hasLoadRange ? refitToMeanWork(samples, best.model, unseen == 0) : best.model;
        // A queue shows its workers at any load above them. Sharing is known only at measured
        // loads.
        const int doubtful = chosen.isProcessorSharing() && unseen > 0
                                 ? unseen
                                 : search.mostUncertainLoad(samples.score(chosen));
        return {true, withRoundNumbers(chosen), doubtful, samples.worstError(chosen)};
    }
    if (hasLoadRange && trend.slope + 2 * trend.error < 0.25)
        return {true, {}, search.mostUncertainLoad(search.none()), samples.worstError({})};
    return {};
}

} // namespace qs
