#pragma once

#include "mistake.h"
#include "progress.h"
#include "scenario.h"
#include "verdict.h"

#include <filesystem>

namespace qs {

inline constexpr int kUsualTrialRuns = 300;

struct TrialOptions
{
    int runs = kUsualTrialRuns;
    std::uint64_t seed = 1; ///< Of the schedules.
    /// The task's limit is only a guess, which gives way to one that is written in the program.
    bool takesOwnLimit = false;
};

/// A small run in which a program goes wrong.
struct Counterexample
{
    Scenario scenario; ///< With the program. Its description is the sentence that explains it.
    Time at{};         ///< When the fault shows.
};

struct ProgramVerdict
{
    enum class Result : std::uint8_t {
        Passed,
        Failed,
        NoVerdict, ///< It could not be run or called, or gave nothing to check.
        Stopped,   ///< By the user.
    };

    Result result = Result::NoVerdict;
    GradedTask task = {}; ///< As it was checked: the program may have brought its own jobs.
    /// Fewer than were asked for if it was stopped, or if the program is slow to run or to fail.
    int runs = 0;
    std::vector<Check> checks = {}; ///< For `rulesOf(task)`. With no verdict, none was tested.
    std::vector<int> failures = {}; ///< For each check, the runs in which it failed.
    std::optional<Counterexample> counterexample = {};
    Scenario firstRun = {};
    QString tried = {};     ///< What the verdict rests on, in sentences.
    QString obstacle = {};  ///< Why there is no verdict.
    bool needsCall = false; ///< That is for want of a call of its limiter.
    std::vector<protocol::Note> notes = {};
    std::optional<protocol::Caller> caller = {}; ///< Queuescope's own, if that was used.
    std::optional<Mistake> mistake = {};         ///< Never with a pass.

    bool passed() const { return result == Result::Passed; }
};

/// `Note, line 9: It polls.`
QString noteText(const protocol::Note &note);

/// Makes the checks of `judge` on many schedules, in virtual time. Throws an `InputError`.
ProgramVerdict tryProgram(const Program &program, const GradedTask &task,
                          const TrialOptions &options = {}, const Progress &progress = {});
/// The same for an answer to an exercise, which runs alone in a `FreshFolder` with those `imports`.
/// No run meets the files that another has written.
ProgramVerdict tryAnswer(const Program &program, const std::vector<std::filesystem::path> &imports,
                         const GradedTask &task, const Progress &progress = {});

} // namespace qs
