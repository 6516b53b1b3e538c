#include "load_profile.h"

#include "refusal_fit.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace qs {

LoadProfile::LoadProfile(const Measurement &measurement, const RefusalRule &refusals)
{
    const std::vector<Observation> &requests = measurement.requests;
    for (std::uint32_t index = 0; index < requests.size(); ++index) {
        const Observation &request = requests[index];
        const double start = toMs(request.start - requests.front().start);
        const double ms = std::max(0.0, toMs(request.end - request.start - refusals.roundTrip));
        if (!refusals.explains(request.failure))
            m_intervals.push_back({start, start + ms, index});
    }
    // Many tools write a request when it ends. Left in that order, any burst would look like a
    // queue.
    if (!measurement.tiesAreInOrder) {
        std::ranges::sort(m_intervals, {}, [](const Interval &interval) {
            return std::pair(interval.start, interval.request * 2654435761U);
        });
    }
    m_byEnd.resize(m_intervals.size());
    std::iota(m_byEnd.begin(), m_byEnd.end(), 0U);
    std::ranges::stable_sort(m_byEnd, {},
                             [&](std::uint32_t interval) { return m_intervals[interval].end; });
    m_ends.reserve(m_byEnd.size());
    for (const std::uint32_t interval : m_byEnd)
        m_ends.push_back(m_intervals[interval].end);
}

int LoadProfile::loadAt(double moment) const
{
    const auto started =
        std::ranges::upper_bound(m_intervals, moment, {}, &Interval::start) - m_intervals.begin();
    return static_cast<int>(started - (std::ranges::upper_bound(m_ends, moment) - m_ends.begin()));
}

template <typename Rate>
std::vector<double> LoadProfile::integrate(Rate perMs) const
{
    std::vector<double> sums(m_intervals.size());
    double now = 0;
    double sinceZero = 0;
    for (std::size_t started = 0, ended = 0; ended < m_ends.size();) {
        const bool starts =
            started < m_intervals.size() && m_intervals[started].start <= m_ends[ended];
        const double next = starts ? m_intervals[started].start : m_ends[ended];
        if (started > ended)
            sinceZero += (next - now) * perMs(static_cast<double>(started - ended));
        now = next;
        double &sum = sums[starts ? started++ : m_byEnd[ended++]];
        sum = sinceZero - sum;
    }
    return sums;
}

std::vector<double> LoadProfile::meanLoads() const
{
    std::vector<double> loads = integrate([](double load) { return load; });
    for (std::size_t index = 0; index < loads.size(); ++index)
        loads[index] = std::max(1.0, loads[index] / std::max(m_intervals[index].duration(), 1e-6));
    return loads;
}

// With c workers, the request whose turn is k gets one when k - c others have ended.
double LoadProfile::workInTurn(const Interval &interval, std::size_t turn, int workers) const
{
    const double freeAt = std::cmp_less(turn, workers) ? 0 : m_ends[turn - workers];
    return interval.end - std::max(interval.start, freeAt);
}

double LoadProfile::workAfterQueue(std::size_t interval, int workers) const
{
    return workInTurn(m_intervals[interval], interval, workers);
}

std::vector<double> LoadProfile::works(const LoadModel &model) const
{
    std::vector<double> works(m_intervals.size());
    if (!model.hasQueue() && !model.isSteady())
        return integrate(
            [server = model.server()](double load) { return 1 / server.stretch(load); });

    // Requests overtake each other on their way. Any order keeps the workers busy for the same time
    // in all, so the work is scaled to that.
    double inOrderOfStart = 0;
    double inOrderOfEnd = 0;
    for (std::size_t turn = 0; turn < works.size(); ++turn) {
        inOrderOfStart += works[turn] = std::max(0.0, workAfterQueue(turn, model.workers));
        inOrderOfEnd += workInTurn(m_intervals[m_byEnd[turn]], turn, model.workers);
    }
    for (double &work : works)
        work *= model.hasQueue() && inOrderOfStart > 0 ? inOrderOfEnd / inOrderOfStart : 1;
    return works;
}

} // namespace qs
