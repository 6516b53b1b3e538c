#pragma once

#include "measurement.h"
#include "slowing.h"

#include <array>

namespace qs {

/// How busy the server was at each moment of a measurement, and from that, how much of each
/// request's time was its own work.  Times are in milliseconds.
class LoadProfile
{
public:
    struct Visit
    {
        double start = 0;
        double end = 0;
        std::uint32_t request = 0; ///< Its index in the measurement.
        std::array<std::uint32_t, kLineOrders> turns{};

        double duration() const { return end - start; }
    };

    LoadProfile(const Measurement &measurement, bool countsRefused);

    /// In order of start.
    const std::vector<Visit> &visits() const { return m_visits; }
    int loadAt(double moment) const;
    /// The request itself, plus the earlier ones that were still in flight when it started.
    int loadFoundBy(std::size_t visit) const;

    /// When a worker is free for the request whose turn is this.
    double turnComes(std::size_t turn, int workers) const;
    /// Nothing if, in that order, the request would have ended before its turn came.
    std::optional<double> workAfterLine(const Visit &visit, int workers, LineOrder order,
                                        double roundTripMs) const;
    /// The work of each request under that model.
    std::vector<double> works(const Slowing &slowing) const;

    /// Calls `pass(ms, load)` for each stretch of time, and between them `start(visit)` and
    /// `end(visit)`.
    template <typename Pass, typename Start, typename End>
    void walk(Pass pass, Start start, End end) const
    {
        double now = 0;
        for (std::size_t started = 0, ended = 0; ended < m_ends.size();) {
            const bool starts =
                started < m_visits.size() && m_visits[started].start <= m_ends[ended];
            const double next = starts ? m_visits[started].start : m_ends[ended];
            if (started > ended && next > now)
                pass(next - now, static_cast<int>(started - ended));
            now = next;
            starts ? start(started++) : end(m_byEnd[ended++]);
        }
    }

private:
    void assignTurns();
    std::ptrdiff_t endedBy(double moment) const;

    std::vector<Visit> m_visits;
    std::vector<std::uint32_t> m_byEnd; ///< Indexes of the visits.
    std::vector<double> m_ends;         ///< In that order.
};

} // namespace qs
