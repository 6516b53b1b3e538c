#pragma once

#include "scenario.h"

namespace qs {

/// The wait before retry number `retry`, from 1. Only decorrelated jitter reads `previous`, the
/// wait before the retry before it.
Time backoff(const RetrySettings &settings, int retry, Time previous, const Draw &draw);

} // namespace qs
