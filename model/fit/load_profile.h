#pragma once

#include "load_model.h"
#include "measurement.h"

namespace qs {

struct RefusalRule;

/// How busy the server was at each moment of a measurement, and from that, how much of each
/// request's time was its own work. Times are in milliseconds.
class LoadProfile
{
public:
    struct Interval
    {
        double start = 0;
        double end = 0;
        std::uint32_t request = 0; ///< Its index in the measurement.

        double duration() const { return end - start; }
    };

    /// It leaves out the requests that were refused, and the round trip of the others.
    LoadProfile(const Measurement &measurement, const RefusalRule &refusals);

    /// In order of start.
    const std::vector<Interval> &intervals() const { return m_intervals; }
    int loadAt(double moment) const;
    /// For each interval, the mean number of requests at the server while it lasted.
    std::vector<double> meanLoads() const;

    /// What is left of an interval once one of so many workers is free for it. Negative if it ended
    /// before that.
    double workAfterQueue(std::size_t interval, int workers) const;
    /// The work of each interval under that model.
    std::vector<double> works(const LoadModel &model) const;

private:
    /// For each interval, the integral of `perMs(load)` over it.
    template <typename Rate>
    std::vector<double> integrate(Rate perMs) const;
    double workInTurn(const Interval &interval, std::size_t turn, int workers) const;

    std::vector<Interval> m_intervals;
    std::vector<std::uint32_t> m_byEnd; ///< Indexes of the intervals.
    std::vector<double> m_ends;         ///< In that order.
};

} // namespace qs
