#pragma once

#include "load_model.h"
#include "measurement.h"

#include <array>

namespace qs {

/// How busy the server was at each moment of a measurement, and from that, how much of each
/// request's time was its own work.  Times are in milliseconds.
class LoadProfile
{
public:
    struct Interval
    {
        double start = 0;
        double end = 0;
        std::uint32_t request = 0; ///< Its index in the measurement.
        std::array<std::uint32_t, kQueueOrders> turns{};

        double duration() const { return end - start; }
    };

    LoadProfile(const Measurement &measurement, bool countsRefused);

    /// In order of start.
    const std::vector<Interval> &intervals() const { return m_intervals; }
    int loadAt(double moment) const;
    /// The request itself, plus the earlier ones that were still in flight when it started.
    int loadAtArrivalOf(std::size_t interval) const;

    /// When a worker is free for the request whose turn is this.
    double workerFreeAt(std::size_t turn, int workers) const;
    /// Nothing if, in that order, the request would have ended before its turn came.
    std::optional<double> workAfterQueue(const Interval &interval, int workers, QueueOrder order,
                                         double roundTripMs) const;
    /// The work of each request under that model.
    std::vector<double> works(const LoadModel &model) const;

    /// Calls `pass(ms, load)` for each stretch of time, and between them `start(interval)` and
    /// `end(interval)`.
    template <typename Pass, typename Start, typename End>
    void walk(Pass pass, Start start, End end) const
    {
        double now = 0;
        for (std::size_t started = 0, ended = 0; ended < m_ends.size();) {
            const bool starts =
                started < m_intervals.size() && m_intervals[started].start <= m_ends[ended];
            const double next = starts ? m_intervals[started].start : m_ends[ended];
            if (started > ended && next > now)
                pass(next - now, static_cast<int>(started - ended));
            now = next;
            starts ? start(started++) : end(m_byEnd[ended++]);
        }
    }

private:
    void assignTurns();
    std::ptrdiff_t endedBy(double moment) const;

    std::vector<Interval> m_intervals;
    std::vector<std::uint32_t> m_byEnd; ///< Indexes of the intervals.
    std::vector<double> m_ends;         ///< In that order.
};

} // namespace qs
