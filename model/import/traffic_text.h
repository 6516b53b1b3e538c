#pragma once

#include "capture.h"

namespace qs {

// The rows of these are in order of start, and there is at least one.

/// `The traffic was 120 requests a second: 20 at once on average, and at most 73.`
QString describeTraffic(const Capture &capture);

/// For stamps that are too coarse to fit a server to: the rate of the seconds in which replies were
/// much slower than usual. Empty if there are no such seconds, or if they were not the busy ones.
QString describeSlowSeconds(const Capture &capture);

} // namespace qs
