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

struct SweepPoint
{
    Json values; ///< By path.
    Json mean;   ///< A summary of means.
    Json ci95;   ///< Half the width of each mean's 95% confidence interval.
    bool meetsGoals = false;
};

/// A scenario under every combination of some values, each over the same seeds.
class Sweep
{
public:
    static constexpr std::size_t kMostPoints = 10'000;
    static constexpr std::int64_t kMostRuns = 200'000;

    /// A point whose total time is within this factor of another's counts as no slower.
    static constexpr double kAsFast = 1.02;

    /// Throws if a value, or a combination, is not allowed.
    Sweep(Scenario base, std::vector<SweepAxis> axes, int runs, std::vector<Goal> goals);

    /// The result is the same for any number of threads. `progress` is called on this thread. If it
    /// cancels, the points that were complete by then are kept.
    void run(int threads, const Progress &progress = {});

    const Scenario &base() const { return m_base; }
    const std::vector<SweepAxis> &axes() const { return m_axes; }
    const std::vector<Goal> &goals() const { return m_goals; }

    /// The second axis varies fastest.
    const std::vector<SweepPoint> &points() const { return m_points; }
    bool isComplete() const { return m_points.size() == pointCount(); }
    Scenario scenarioAt(std::size_t point) const;

    /// Of those that meet every goal, the first within 2% of the least total time.
    std::optional<std::size_t> best() const;
    /// The one that misses the goals by least.
    std::size_t nearest() const;

private:
    std::size_t pointCount() const;
    Json valuesAt(std::size_t point) const;
    void moveTo(Scenario &scenario, std::size_t point) const;

    Scenario m_base;
    std::vector<SweepAxis> m_axes;
    int m_runs;
    std::vector<Goal> m_goals;
    std::vector<SweepPoint> m_points;
};

} // namespace qs
