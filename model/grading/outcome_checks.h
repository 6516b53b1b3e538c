#pragma once

#include "finding.h"
#include "timeline.h"

// The checks of `Demand::Outcome`. They tell what was seen, and never the server's own figures.

namespace qs {

inline constexpr int kMaxAttemptsOfOutcome = 12; ///< Of one job.

/// Of each kind. Any client that finds a server's bounds by trying is refused now and then.
int allowedRefusals(const GradedTask &task);

Finding checkNoneLeftHanging(const GradedTask &task, const Timeline &timeline);
Finding checkFewOverCapacity(const GradedTask &task, const Timeline &timeline);
Finding checkFewOverRate(const GradedTask &task, const Timeline &timeline);
Finding checkFewAttempts(const GradedTask &task, const Timeline &timeline);
Finding checkAllSucceed(const GradedTask &task, const Timeline &timeline);
Finding checkInTime(const GradedTask &task, const Timeline &timeline);

} // namespace qs
