#pragma once

#include "load_profile.h"

#include <algorithm>
#include <span>

namespace qs {

/// A load model, and how well it fits the measurements.
struct ScoredModel
{
    LoadModel model;
    double logLikelihood = 0;
    double meanWorkMs = 0;
    /// How much the work of requests of one kind differs: about half its relative variance.
    double spread = 0;
};

/// The slope of the logarithm of a request's time against that of the load: 0 for a server that
/// does not slow, and 1 for one that is saturated.
struct Trend
{
    double slope = 0;
    double error = 1e9;
};

/// A sample of the requests that were served, prepared so that a load model is quick to score.
///
/// A model turns the observed times into amounts of work. Under the right model, the work does not
/// depend on the load. The amounts are scored as draws from a gamma distribution, because its fit
/// preserves the mean, and the mean decides the run time.
class SampleSet
{
public:
    SampleSet(std::span<const Measurement> measurements, std::span<const LoadProfile> profiles);

    std::size_t size() const { return m_samples.size(); }
    /// The range of load that more than a few requests met.
    int leastLoad() const { return m_leastLoad; }
    int mostLoad() const { return m_mostLoad; }
    /// Whether most requests have others of their kind to be compared with.
    bool isComparable() const { return m_singletons * 2 < m_samples.size(); }
    /// The first percentile of the durations.
    double fastestMs() const { return m_fastestMs; }

    /// The profile of the measurement with the highest load.
    const LoadProfile &busiest() const
    {
        return *std::ranges::max_element(m_samples, {}, &Sample::load)->profile;
    }

    ScoredModel score(const LoadModel &model) const;
    /// The largest statistically significant relative error in the mean work at any load.
    double worstError(const LoadModel &model) const;
    /// The variance of the log of the mean work across loads, for a search to minimise.
    double varianceAcrossLoads(const LoadModel &model) const;
    /// The middle of the widest gap between the observed loads, if that spans a factor of
    /// three or more; else 0.
    int unseenLoad() const;
    /// Estimates the network round trip. It overlaps with the wait of a queued request, so requests
    /// that were not queued seem to have that much more work. 0 if the difference is not
    /// significant.
    double roundTripFor(int workers, QueueOrder order) const;
    Trend trendWithLoad() const { return trendWith(&Sample::load); }
    Trend trendWithQueuePosition() const { return trendWith(&Sample::loadAtArrival); }

private:
    struct TimeInBand
    {
        std::uint32_t band = 0;
        double ms = 0;
    };

    struct Sample
    {
        const LoadProfile *profile = nullptr;
        const LoadProfile::Interval *interval = nullptr;
        std::uint32_t kind = 0;
        int loadAtArrival = 1;
        /// The load at its start or soon after. Later load would depend on how long it took.
        int load = 1;
        std::uint32_t lastBand = 0;
        std::vector<TimeInBand> timesInBands; ///< The time that it spent in each band of load.
    };

    struct WorkEstimates
    {
        std::vector<double> each;
        std::vector<double> sums; ///< For each kind.
        double logLikelihood = 0; ///< The terms that do not depend on the amounts.
    };

    /// The work of some samples, each as a share of the mean for its kind.
    struct RelativeWork
    {
        double count = 0;
        double sum = 0;
        double squares = 0;

        double mean() const { return sum / count; }
    };

    WorkEstimates estimateWork(const LoadModel &model) const;
    /// For each group of loads that has enough samples.
    std::vector<RelativeWork> relativeWorkByLoad(const LoadModel &model,
                                                 std::uint32_t (*groupOf)(int)) const;
    void addSamples(const Measurement &measurement, const LoadProfile &profile);
    void addTimesInBands(const LoadProfile &profile, std::size_t first);
    void widenLoadRange(std::size_t first);
    void numberKinds();
    double costOfOrder(QueueOrder order) const;
    Trend trendWith(int Sample::*load) const;

    std::vector<Sample> m_samples;
    std::vector<int> m_kindSizes;
    std::size_t m_singletons = 0;
    std::uint32_t m_bands = 1;
    std::array<double, kQueueOrders> m_orderCosts{};
    int m_leastLoad = 0;
    int m_mostLoad = 0;
    double m_fastestMs = 0;
};

} // namespace qs
