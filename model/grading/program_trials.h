#pragma once

#include "progress.h"
#include "scenario.h"
#include "verdict.h"

#include <filesystem>

namespace qs {

inline constexpr int kUsualTrialRuns = 300;

/// A small run in which a program goes wrong.
struct Counterexample
{
    Scenario scenario; ///< With the program. Its description is the sentence that explains it.
    Time at{};         ///< When the fault shows.
};

struct ProgramVerdict
{
    /// Fewer than were asked for if it was stopped, or if the program fails slowly or at once.
    int runs = 0;
    std::vector<Check> checks;
    std::vector<int> failures; ///< For each check, the runs in which it failed.
    std::optional<Counterexample> counterexample;
    bool wasStopped = false;

    bool passed() const { return !wasStopped && allPassed(checks); }
};

/// Makes the checks of `judge` on many schedules, in virtual time. Throws an `InputError`.
ProgramVerdict tryProgram(const Program &program, const GradedTask &task, int runs,
                          const Progress &progress = {});
/// The same for an answer to an exercise, which runs alone in a `FreshFolder` with those `imports`.
/// No run meets the files that another has written.
ProgramVerdict tryAnswer(const Program &program, const std::vector<std::filesystem::path> &imports,
                         const GradedTask &task, const Progress &progress = {});

} // namespace qs
