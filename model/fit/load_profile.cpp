#include "load_profile.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace qs {

LoadProfile::LoadProfile(const Measurement &measurement, bool countsRefused)
{
    const std::vector<Observation> &requests = measurement.requests;
    for (std::uint32_t index = 0; index < requests.size(); ++index) {
        const Time origin = requests.front().start;
        if (const Observation &request = requests[index];
            countsRefused || request.outcome != Observation::Outcome::Refused)
            m_intervals.push_back(
                {toMs(request.start - origin), toMs(request.end - origin), index});
    }
    // Many tools write a request when it ends. Left in that order, any burst would look like a
    // queue.
    if (!measurement.tiesAreInOrder) {
        std::ranges::sort(m_intervals, {}, [](const Interval &interval) {
            return std::pair(interval.start, interval.request * 2654435761U);
        });
    }
    assignTurns();
}

void LoadProfile::assignTurns()
{
    constexpr auto kByEnd = static_cast<std::size_t>(QueueOrder::ByEnd);
    m_byEnd.resize(m_intervals.size());
    std::iota(m_byEnd.begin(), m_byEnd.end(), 0U);
    std::vector<std::uint32_t> between = m_byEnd;
    std::ranges::stable_sort(m_byEnd, {},
                             [&](std::uint32_t interval) { return m_intervals[interval].end; });
    for (std::uint32_t turn = 0; turn < m_intervals.size(); ++turn) {
        m_ends.push_back(m_intervals[m_byEnd[turn]].end);
        m_intervals[turn].turns[static_cast<std::size_t>(QueueOrder::ByStart)] = turn;
        m_intervals[m_byEnd[turn]].turns[kByEnd] = turn;
    }
    std::ranges::stable_sort(between, {}, [&](std::uint32_t interval) {
        return interval + m_intervals[interval].turns[kByEnd];
    });
    for (std::uint32_t turn = 0; turn < m_intervals.size(); ++turn)
        m_intervals[between[turn]].turns[static_cast<std::size_t>(QueueOrder::Between)] = turn;
}

std::ptrdiff_t LoadProfile::endedBy(double moment) const
{
    return std::ranges::upper_bound(m_ends, moment) - m_ends.begin();
}

int LoadProfile::loadAt(double moment) const
{
    const auto started =
        std::ranges::upper_bound(m_intervals, moment, {}, &Interval::start) - m_intervals.begin();
    return static_cast<int>(started - endedBy(moment));
}

int LoadProfile::loadAtArrivalOf(std::size_t interval) const
{
    // Ignores overlaps that timestamp rounding could cause.
    const double brief = std::min(1.0, m_intervals[interval].duration() / 20);
    const auto ahead =
        static_cast<std::ptrdiff_t>(interval) - endedBy(m_intervals[interval].start + brief);
    return 1 + std::max(0, static_cast<int>(ahead));
}

// With c workers, the request whose turn is k gets one when k - c others have ended.
double LoadProfile::workerFreeAt(std::size_t turn, int workers) const
{
    return std::cmp_less(turn, workers) ? 0 : m_ends[turn - workers];
}

std::optional<double> LoadProfile::workAfterQueue(const Interval &interval, int workers,
                                                  QueueOrder order, double roundTripMs) const
{
    const std::int64_t awaited =
        std::int64_t{interval.turns[static_cast<std::size_t>(order)]} - workers;
    const double alone = std::max(0.0, interval.duration() - roundTripMs);
    if (awaited < 0)
        return alone;
    if (awaited >= interval.turns[static_cast<std::size_t>(QueueOrder::ByEnd)])
        return std::nullopt;
    return std::min(alone, interval.end - m_ends[awaited]);
}

std::vector<double> LoadProfile::works(const LoadModel &model) const
{
    std::vector<double> works(m_intervals.size());
    if (model.isProcessorSharing()) {
        const ServerSettings server = model.server();
        double done = 0; // The work that a request present from time 0 would have had.
        walk([&](double ms, int load) { done += ms / server.stretch(load); },
             [&](std::size_t interval) { works[interval] = done; },
             [&](std::size_t interval) {
                 works[interval] = std::max(0.0, done - works[interval] - model.roundTripMs);
             });
        return works;
    }

    // Every order keeps the workers busy for the same time in all, so if this order cannot place
    // some requests, the work is scaled to that total.
    double placed = 0;
    double busy = 0;
    bool placedAll = true;
    for (std::size_t index = 0; index < works.size(); ++index) {
        const auto workIn = [&](QueueOrder order) {
            return workAfterQueue(m_intervals[index], model.workers, order, model.roundTripMs);
        };
        const double byEnd = workIn(QueueOrder::ByEnd).value_or(0);
        const std::optional<double> work = workIn(model.order);
        placedAll = placedAll && work;
        placed += works[index] = work.value_or(byEnd);
        busy += byEnd;
    }
    if (!placedAll && placed > 0) {
        for (double &work : works)
            work *= busy / placed;
    }
    return works;
}

} // namespace qs
