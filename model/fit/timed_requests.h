#pragma once

#include "load_profile.h"

#include <span>

namespace qs {

/// What the requests that met about the same load had in common.
struct LoadPoint
{
    double load = 1;
    double value = 1; ///< Their time or their work, as a multiple of the usual for their kind.
    double error = 0; ///< The standard error of `value`, as a share of it.
};

/// The timed requests of some measurements, grouped by the load that each found on its arrival. The
/// load that it met later would depend on how long it took.
class TimedRequests
{
public:
    /// A load that fewer than `leastAtALoad` requests found gives no point.
    TimedRequests(std::span<const Measurement> measurements, std::span<const LoadProfile> profiles,
                  int leastAtALoad);

    /// In rising order of load. Empty unless the same kinds of request met different loads.
    std::vector<LoadPoint> timesByLoad() const;
    /// The same for the work after a queue. With the right number of workers it is the same at all.
    std::vector<LoadPoint> workByLoad(int workers) const;

    /// The number of workers, if the order in which requests ended shows a queue in front of them.
    std::optional<int> workersInOrder() const;

private:
    struct Sample
    {
        std::uint32_t profile = 0;
        std::uint32_t interval = 0;
        std::uint32_t kind = 0;
        std::uint32_t band = 0;
        double ms = 0;
        double meanLoad = 1;
    };

    using Amounts = std::vector<double>; ///< One for each sample.

    /// Each amount is about the product of one factor for its kind and one for its load.
    struct Factors
    {
        std::vector<double> ofKinds;
        std::vector<double> ofBands;

        double of(const Sample &sample) const
        {
            return ofKinds[sample.kind] * ofBands[sample.band];
        }
    };

    void add(const Measurement &measurement, std::uint32_t profile);
    void numberKinds();
    Amounts durations() const;
    Amounts worksAfterQueue(int workers) const;
    Factors factorsOf(const Amounts &amounts, int rounds) const;
    double missOf(const Amounts &amounts, int rounds) const;
    bool isWorkTheSameWithoutAWait(int workers) const;
    std::vector<LoadPoint> pointsOf(const Amounts &amounts) const;

    std::span<const LoadProfile> m_profiles;
    int m_leastAtALoad;
    std::vector<Sample> m_samples;
    std::vector<double> m_kindSizes;
    std::uint32_t m_bands = 0;
    int m_mostLoad = 1;
};

} // namespace qs
