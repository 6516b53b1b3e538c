#pragma once

#include "finding.h"
#include "timeline.h"

// The checks of a program in virtual time. Unlike a command it may have policies, such as retries,
// and its jobs may come later or be its own.

namespace qs {

/// The start of a job that no answer and no arrival has caused.
struct TimedStart
{
    Time at;
    Time afterLastAnswer; ///< `kNever` if a request was still in flight.

    auto operator<=>(const TimedStart &) const = default;
};

/// From when on the program has given up its work, because of an error that it has reported.
/// `kNever` if it has not, or if the task forbids that.
Time stoppedAt(const GradedTask &task, const Timeline &timeline, const ProgramFacts &facts);

Finding checkJobsOfProgram(const GradedTask &task, const Timeline &timeline,
                           const ProgramFacts &facts);
Finding checkSlotsOfProgram(const GradedTask &task, const Timeline &timeline,
                            const ProgramFacts &facts);
/// Each time that a slot was free until a timer of the program's fired. None if a request failed.
std::vector<TimedStart> timedStartsOf(const GradedTask &task, const Timeline &timeline,
                                      const ProgramFacts &facts);
/// Whether they come from a limit on the rate, and not from batches with a pause after each.
bool showsPacing(const std::set<TimedStart> &starts);
/// The earliest that no answer came just before. With a quota for each minute, that is a minute.
Time periodOfPacing(const std::set<TimedStart> &starts);
Finding checkResultsKept(const GradedTask &task, const Timeline &timeline);

/// Whether there is one body for each job, which the program itself is to print.
bool hasBodiesToPrint(const GradedTask &task, const Timeline &timeline, const ProgramFacts &facts);
/// For a run in which that is not so.
Finding checkOrderOfProgram(const Timeline &timeline, const ProgramFacts &facts);

/// Null if the program has no note of that kind.
const protocol::Note *noteOfKind(const ProgramReport &report, std::string_view kind);

} // namespace qs
