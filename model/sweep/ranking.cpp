#include "ranking.h"

#include "fields.h"
#include "statistics.h"

namespace qs {

Ranking::Ranking(const Sweep &sweep) : m_sweep(sweep)
{
    for (const SweepPoint &point : sweep.points()) {
        if (point.meetsGoals)
            m_meetingGoals.push_back(m_lost.size());
        std::vector<double> &lost = m_lost.emplace_back(point.badEnds.size());
        for (std::size_t outcome = 0; outcome < kBadOutcomes.size(); ++outcome) {
            for (std::size_t run = 0; counts(outcome) && run < lost.size(); ++run)
                lost[run] += point.badEnds[run].at(outcome);
        }
    }
    m_contenders = withoutClearLosers(m_meetingGoals);
}

// A goal on an outcome says how much of it is acceptable.
bool Ranking::counts(std::size_t outcome) const
{
    return std::ranges::none_of(m_sweep.goals(), [&](const Goal &goal) {
        return goal.path == "ok" || goal.path == kBadOutcomes.at(outcome);
    });
}

double Ranking::jobsLost(std::size_t point) const
{
    return meanOfRuns(m_lost[point]).mean;
}

bool Ranking::losesJobs(std::size_t point) const
{
    return m_sweep.points()[point].meetsGoals && !std::ranges::binary_search(m_contenders, point);
}

// All points run on the same seeds, so comparing seed by seed cancels the random draws.
Ranking::Points Ranking::withoutClearLosers(Points points) const
{
    if (points.empty())
        return points;
    const std::size_t fewest =
        std::ranges::min(points, {}, [this](std::size_t point) { return jobsLost(point); });
    const double negligible = kTieTolerance * jobsLost(fewest);
    std::erase_if(points, [&](std::size_t point) {
        std::vector<double> more(m_lost[point].size());
        std::ranges::transform(m_lost[point], m_lost[fewest], more.begin(), std::minus<>());
        const MeanOfRuns difference = meanOfRuns(more);
        return difference.mean > std::max(difference.halfWidth, negligible);
    });

    // However seldom a run stalls, its short run time is no merit.
    const auto stalls = [this](std::size_t point) {
        return m_sweep.points()[point].mean["unfinished"] > 0;
    };
    if (counts(kBadOutcomes.size() - 1) && !std::ranges::all_of(points, stalls))
        std::erase_if(points, stalls);
    return points;
}

double Ranking::costOf(const Aim &aim, std::size_t point) const
{
    const std::optional<double> figure = aim.figure.in(m_sweep.points()[point].mean);
    return !figure ? std::numeric_limits<double>::max() : aim.maximizes ? -*figure : *figure;
}

bool Ranking::beatsBy(const Aim &aim, std::size_t point, std::size_t other) const
{
    // A count is meant exactly: 98 jobs ok are not as good as 100.
    const double slack = aim.figure.unit == Unit::None ? 0 : kTieTolerance;
    const double cost = costOf(aim, point);
    return cost + slack * std::abs(cost) < costOf(aim, other);
}

std::optional<std::size_t> Ranking::bestOf(Points points) const
{
    if (points.empty())
        return std::nullopt;
    for (const Aim &aim : {m_sweep.aim(), Aim()}) {
        const std::size_t top =
            std::ranges::min(points, {}, [&](std::size_t point) { return costOf(aim, point); });
        std::erase_if(points, [&](std::size_t point) { return beatsBy(aim, top, point); });
    }
    // The order of a grid says nothing of how many connections its parts take.
    if (std::ranges::count(m_sweep.axes(), fields::kPartsAtOnce->path, &SweepAxis::path) == 0)
        return points.front();
    return std::ranges::min(
        points, {}, [this](std::size_t point) { return m_sweep.points()[point].mostInFlight; });
}

std::optional<std::size_t> Ranking::bestMeasured() const
{
    Points measured = m_meetingGoals;
    std::erase_if(measured,
                  [this](std::size_t point) { return m_sweep.points()[point].extrapolated; });
    return bestOf(withoutClearLosers(measured));
}

// Each miss counts by its share of that figure's range over the sweep.
std::size_t Ranking::nearest() const
{
    const std::vector<SweepPoint> &points = m_sweep.points();
    std::vector<double> distances(points.size());
    for (const Goal &goal : m_sweep.goals()) {
        const auto miss = [&](const SweepPoint &point) {
            return goal.isMetBy(point.mean)
                       ? 0
                       : std::abs(goal.figure.in(point.mean).value_or(kMaxMs) - goal.value) + 1e-9;
        };
        const double worst = std::max(1e-9, miss(*std::ranges::max_element(points, {}, miss)));
        for (std::size_t index = 0; index < points.size(); ++index)
            distances[index] += miss(points[index]) / worst;
    }
    return std::ranges::min_element(distances) - distances.begin();
}

} // namespace qs
