#pragma once

#include "sweep.h"

namespace qs {

/// Which point of a sweep is best, and why the others are not.
class Ranking
{
public:
    /// Figures within this share of each other count as equally good.
    static constexpr double kTieTolerance = 0.02;

    /// `sweep` has run, and must outlive this.
    explicit Ranking(const Sweep &sweep);

    /// Unset if no point meets the goals.
    std::optional<std::size_t> best() const { return bestOf(m_contenders); }
    /// The same, among the points that are not extrapolated.
    std::optional<std::size_t> bestMeasured() const;
    /// The one that misses the goals by least.
    std::size_t nearest() const;

    /// It meets the goals, but clearly more jobs end badly there than at another point that does.
    bool losesJobs(std::size_t point) const;
    /// The mean number of jobs that end badly, in the ways that no goal has allowed.
    double jobsLost(std::size_t point) const;
    /// Whether `point` is more than equally good as `other`, by the aim alone.
    bool beats(std::size_t point, std::size_t other) const
    {
        return beatsBy(m_sweep.aim(), point, other);
    }

private:
    using Points = std::vector<std::size_t>;

    bool counts(std::size_t outcome) const;
    Points withoutClearLosers(Points points) const;
    bool beatsBy(const Aim &aim, std::size_t point, std::size_t other) const;
    double costOf(const Aim &aim, std::size_t point) const;
    std::optional<std::size_t> bestOf(Points points) const;

    const Sweep &m_sweep;
    std::vector<std::vector<double>> m_lost; ///< For each point, in each run.
    Points m_meetingGoals;
    Points m_contenders; ///< Those of them that lose no jobs.
};

} // namespace qs
