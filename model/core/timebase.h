#pragma once

#include <chrono>

namespace qs {

/// A span of time, or a moment given as the span since the run began.
using Time = std::chrono::microseconds;

/// A moment that does not come, and a wait without a limit.
inline constexpr Time kNever = Time::max();

/// Adds without overflow: a sum too far off to hold is `kNever`.
constexpr Time after(Time moment, Time wait)
{
    return wait >= kNever - moment ? kNever : moment + wait;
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
constexpr Time fromMs(double ms)
{
    return ms < 9e15 ? std::chrono::round<Time>(std::chrono::duration<double, std::milli>(ms))
                     : kNever;
}

} // namespace qs
