#pragma once

#include "answer_plan.h"
#include "scenario.h"

namespace qs {

/// Which jobs a simpler schedule may leave out.
enum class SpareJobs : std::uint8_t { Any, Last, None };

/// What happens to a program in one run of a check.
struct Schedule
{
    /// For each job, in the order of their numbers. A program's own jobs take the delays in turn,
    /// and fail by chance, as often as these do.
    std::vector<PlannedAnswer> answers = {};
    double dropRate = 0;
    /// Decides the drops, the switches between threads, and the hard case of Queuescope's caller.
    std::uint64_t seed = 1;
    std::optional<int> limit = {}; ///< In place of the task's.
    SpareJobs spareJobs = SpareJobs::Any;

    std::size_t size() const { return answers.size(); }
};

/// What earlier runs have shown of a program. Later schedules are fitted to it.
struct ProgramTraits
{
    bool hasOwnJobs = false;
    bool usesArrivals = false;
    Time longestTimer{};
    Time longestPause{}; ///< See `ProgramReport`.
    double timersPerSecond = 0;
    bool polls = false;
    /// If it holds jobs back by a timer, as for a limit on their rate: the longest that it may.
    Time pace{};
    bool retries = false;
    int fixedLimit = 0; ///< See `ProgramFacts`.
    // On the calm schedule. Until that has been tried, its length is the most that it may be.
    Time calmLength = std::chrono::days(15);
    std::int64_t ownRequests = 0;
    bool hasFollowUps = false; ///< See `ProgramFacts`.
};

/// Uneven delays, and nothing else that is hard.
Schedule calmSchedule(const GradedTask &task);

/// The calm one for so many jobs of a program's own, of which one outlasts all the others.
Schedule scheduleWithSlowJob(int slowJob, const ProgramTraits &traits);

/// From 1, which is like a real trial. The others vary in their errors, drops and arrivals, and in
/// their delays, which often make answers come together, and sometimes outlast the program's
/// timers.
Schedule scheduleNumber(int number, std::uint64_t seed, const GradedTask &task,
                        const ProgramTraits &traits);

/// Simpler schedules, the simplest first: with fewer jobs, fewer errors or rounder delays. `visit`
/// returns true to stop.
void visitSimplerSchedules(const Schedule &schedule, const std::function<bool(Schedule)> &visit);

Scenario scenarioOfSchedule(const Schedule &schedule, const GradedTask &task,
                            const ProgramTraits &traits);

} // namespace qs
