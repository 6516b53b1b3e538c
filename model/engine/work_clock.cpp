#include "work_clock.h"

#include "bounds.h"

#include <algorithm>

namespace qs {

void WorkClock::advanceTo(Time now)
{
    const Time elapsed = now - m_now;
    m_now = now;
    if (m_pace == 1) {
        m_reading += elapsed;
        return;
    }
    // More than the longest work, so a step that is cut short had nothing left to finish.
    constexpr double kMaxStep = 2e3 * kMaxMs;
    const double done =
        std::min(m_fraction + static_cast<double>(elapsed.count()) * m_pace, kMaxStep);
    const auto whole = static_cast<Time::rep>(done);
    m_reading += Time(whole);
    m_fraction = done - static_cast<double>(whole);
}

Time WorkClock::momentOf(Time reading) const
{
    const double left = static_cast<double>((reading - m_reading).count()) - m_fraction;
    // Up to the next microsecond, but not for what is only a rounding error past one.
    const double micros = std::max(0.0, std::ceil(left / m_pace - 1e-3));
    return micros > static_cast<double>(kMaxRunTime.count())
               ? kMaxRunTime + Time(1)
               : m_now + Time(static_cast<Time::rep>(micros));
}

} // namespace qs
