#pragma once

#include "lesson.h"
#include "program_trials.h"

namespace qs {

/// An answer must meet the goals with each of this many seeds, so that none passes by chance.
inline constexpr int kSeedsPerCheck = 10;

struct Marking
{
    struct Result
    {
        QString check;     ///< Empty for an answer that could not be checked at all.
        QString shortfall; ///< Empty if it passed.
    };

    /// A check that could not be made is left out.
    std::vector<Result> results;

    QStringList shortfalls() const;
    bool passed() const { return shortfalls().isEmpty(); }
};

/// Its checks are `only_controls`, `no_fault` where a fault can be chosen, and `met_FIGURE` for
/// each goal.
Marking markAnswer(const Exercise &exercise, const Scenario &answer);
/// Of a program's trials. Unset if they were stopped.
std::optional<Marking> markingOf(const ProgramVerdict &verdict);

} // namespace qs
