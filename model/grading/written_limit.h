#pragma once

#include "program.h"

#include <optional>

namespace qs {

/// A limit that stands in a program's text.
struct WrittenLimit
{
    int value = 0;
    int line = 0;
};

/// The limit that a program means to keep, judged by its text and by the `peak` in flight that it
/// had with so many `jobs`. A limit is less than the jobs, or else it would show nothing.
std::optional<WrittenLimit> limitWrittenIn(const Program &program, int peak, int jobs);

} // namespace qs
