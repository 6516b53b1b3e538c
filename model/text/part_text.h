#pragma once

#include "job_state.h"

#include <QString>

namespace qs {

/// What follows the job's name while it is in parts: `has 3 of 10 parts confirmed. Part 4 …`.
QString explainParts(const Trace &trace, const PartStates &parts, Time moment);
/// `10 parts`, or `10 parts and 2 retries`.
QString countOfParts(const PartStates &parts);

} // namespace qs
