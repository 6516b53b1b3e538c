#pragma once

#include <cstdint>
#include <limits>

namespace qs {

/// A point in a trace: the number of events before it. It also names the event that follows.
using Position = std::uint32_t;

inline constexpr Position kNoPosition = std::numeric_limits<Position>::max();

} // namespace qs
