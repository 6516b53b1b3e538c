#pragma once

#include "timebase.h"

#include <optional>
#include <span>
#include <vector>

namespace qs {

/// Percentiles are by nearest rank.
struct TimeStatistics
{
    double meanMs = 0;
    Time p50{};
    Time p95{};
    Time p99{};
    Time max{};
};

/// Exact. A negative time is left out. Unset if there is none.
std::optional<TimeStatistics> statisticsOf(std::span<const Time> times);

} // namespace qs
