#pragma once

#include <chrono>
#include <cmath>

namespace qs {

/// A span of time, or a moment given as the span since the run began.
using Time = std::chrono::microseconds;

/// A moment that does not come, and a wait without a limit.
inline constexpr Time kNever = Time::max();

/// Adds without overflow: a sum too far off to hold is `kNever`.
constexpr Time after(Time moment, Time wait)
{
    Time::rep sum = 0;
    return __builtin_add_overflow(moment.count(), wait.count(), &sum) ? kNever : Time(sum);
}

/// `std::min` of a list would go through memory, which shows in a simulation's speed.
template <typename... Times>
constexpr Time earliest(Time first, Times... others)
{
    ((first = others < first ? others : first), ...);
    return first;
}

constexpr double toMs(Time time)
{
    return static_cast<double>(time.count()) / 1e3;
}

constexpr double toSeconds(Time time)
{
    return static_cast<double>(time.count()) / 1e6;
}

/// The nearest whole microsecond; `kNever` for what is too long to hold.
inline Time fromMs(double ms)
{
    return ms < 9e15 ? Time(std::llrint(ms * 1e3)) : kNever;
}

} // namespace qs
