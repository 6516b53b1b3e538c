#pragma once

#include "program_session.h"

namespace qs {

/// A sleep that stands for work, in a program that makes no request.
struct Sleep
{
    std::int64_t number = 0; ///< The program's own.
    Time start{};
    Time length{};
    int line = 0;
};

/// Those of a session that has not played yet, in the order of their starts. Sleeps with which the
/// program only polls are left out, and noted in its report.
std::vector<Sleep> sleepsOf(ProgramSession &session);

} // namespace qs
