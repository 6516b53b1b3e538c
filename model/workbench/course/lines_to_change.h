#pragma once

#include "lesson.h"

// Which lines of a lesson's program a student is shown first.

namespace qs {

/// The lines at the top of a program that only import, and read the QUEUESCOPE_ variables.
struct Boilerplate
{
    int lines = 0;
    bool hasImports = false;
    QStringList names; ///< That it gives to those variables.
};

/// Counted from 1. Both belong to it.
struct LineRange
{
    int first = 1;
    int last = 1;

    bool operator==(const LineRange &) const = default;
};

/// In `text`, which is the starter, the solution or an answer. It ends before a line that the
/// solution changes.
Boilerplate boilerplateOf(const QString &text, const LessonProgram &program);

/// Where `text` has the lines in which the starter and the solution differ. Without a solution they
/// are those that say "Write this" or "TODO", or else those that the student has changed.
std::optional<LineRange> linesToChange(const QString &text, const LessonProgram &program);

} // namespace qs
