#pragma once

#include "lesson.h"

namespace qs {

/// An answer must meet the goals with each of this many seeds, so that luck does not pass.
inline constexpr int kSeedsPerCheck = 10;

struct Marking
{
    QStringList shortfalls;

    bool passed() const { return shortfalls.isEmpty(); }
};

Marking markAnswer(const Exercise &exercise, const Scenario &answer);

} // namespace qs
