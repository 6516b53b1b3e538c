#pragma once

#include "goal.h"
#include "progress.h"
#include "setting.h"

namespace qs {

/// One field and the values to try.
struct SweepAxis
{
    std::string path;
    std::vector<Json> values;

    /// `client.limit=1..32`, `client.retry.jitter=none,full` or `client.limit=1..4,8,null`.
    static SweepAxis parse(const QString &text);
};

/// The figure that makes one point better than another.
struct Aim
{
    Figure figure = requireFigure("makespan_ms");
    bool maximizes = false;

    bool operator==(const Aim &other) const
    {
        return figure.path == other.figure.path && maximizes == other.maximizes;
    }
};

inline constexpr std::array kBadOutcomes{"failed", "rejected", "cancelled", "unfinished"};
/// The jobs of a run with each of those outcomes.
using BadEnds = std::array<double, kBadOutcomes.size()>;

struct SweepPoint
{
    Json values;                  ///< By path.
    Json mean;                    ///< A summary of means.
    Json ci95;                    ///< Half the width of each mean's 95% confidence interval.
    std::vector<BadEnds> badEnds; ///< For each seed.
    int mostInFlight = 0;         ///< In any of its runs.
    bool meetsGoals = false;
    bool extrapolated = false; ///< It puts more on the server than was ever measured.
};

/// A scenario under every combination of some values, each over the same seeds.
class Sweep
{
public:
    static constexpr std::size_t kMaxPoints = 10'000;
    static constexpr std::int64_t kMaxRuns = 200'000;

    /// Throws if a value, or a combination, is not allowed.
    Sweep(Scenario base, std::vector<SweepAxis> axes, int runs, std::vector<Goal> goals,
          Aim aim = {});

    /// The result is the same for any number of threads. `progress` is called on this thread. If it
    /// cancels, the points that were complete by then are kept.
    void run(int threads, const Progress &progress = {});

    const Scenario &base() const { return m_base; }
    /// Someone has changed the server since it was fitted, so the measurements no longer back it.
    bool isFitOutdated() const
    {
        return !m_base.measured.fittedAs.empty()
               && (m_base.measured.fittedAs != m_base.serverAtStart(0).loadFacts()
                   || m_base.servers > 1);
    }
    Measured measured() const { return isFitOutdated() ? Measured() : m_base.measured; }
    const std::vector<SweepAxis> &axes() const { return m_axes; }
    const std::vector<Goal> &goals() const { return m_goals; }
    const Aim &aim() const { return m_aim; }
    int runs() const { return m_runs; }

    /// The second axis varies fastest.
    const std::vector<SweepPoint> &points() const { return m_points; }
    bool isComplete() const { return m_points.size() == pointCount(); }
    /// Slow for a part of a distribution in a large group of jobs.
    Scenario scenarioAt(std::size_t point) const;

    /// Whether a sweep of `scenario` would give the same: it differs at most in what is varied.
    bool holdsFor(Scenario scenario) const;

private:
    std::size_t pointCount() const;
    Json valuesAt(std::size_t point) const;
    void moveTo(Scenario &scenario, std::size_t point) const;

    Scenario m_base;
    std::vector<SweepAxis> m_axes;
    int m_runs;
    std::vector<Goal> m_goals;
    Aim m_aim;
    std::vector<SweepPoint> m_points;
};

} // namespace qs
