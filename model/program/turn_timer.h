#pragma once

#include "child_process.h"
#include "timebase.h"

#include <optional>

namespace qs {

/// Measures how long a program takes over one turn. Time in which it is ready to run, but the
/// machine is busy or suspended, is not the program's. It reads no clock.
class TurnTimer
{
public:
    enum class Overrun : std::uint8_t { None, Computing, Blocked };

    /// A program that waits uses no processor, and what it waits for may be slow on a busy machine.
    static constexpr int kTimesLongerBlocked = 3;

    explicit TurnTimer(Time allowance = {}) : m_allowance(allowance) {}

    Time allowance() const { return m_allowance; }

    /// `passed` is since the sample before. Without `activity`, all of it counts as computing.
    void sample(Time passed, const std::optional<platform::ProcessActivity> &activity)
    {
        passed = std::min<Time>(passed, std::chrono::milliseconds(100));
        if (!activity) {
            m_computing += passed;
            return;
        }
        const Time used = activity->cpuTime - m_lastCpuTime.value_or(activity->cpuTime);
        m_lastCpuTime = activity->cpuTime;
        m_computing += used;
        if (activity->isBlocked)
            m_blocked += passed - std::min(passed, used);
    }

    Overrun overrun() const
    {
        return m_computing >= m_allowance                       ? Overrun::Computing
               : m_blocked >= m_allowance * kTimesLongerBlocked ? Overrun::Blocked
                                                                : Overrun::None;
    }

private:
    Time m_allowance;
    Time m_computing{};
    Time m_blocked{};
    std::optional<Time> m_lastCpuTime;
};

} // namespace qs
