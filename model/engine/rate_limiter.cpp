#include "rate_limiter.h"

#include <cassert>

namespace qs {

Time RateLimiter::opensAt() const
{
    return m_returns.size() < m_settings.count ? Time() : m_returns.front();
}

[[gnu::noinline]] Time RateLimiter::spend(Time now)
{
    assert(m_settings.isOn() && allows(now));
    while (!m_returns.empty() && m_returns.front() <= now)
        m_returns.pop();
    m_returns.push(refillTime(now));
    return m_returns.back();
}

Time RateLimiter::refillTime(Time now)
{
    const Time per = m_settings.per;
    switch (m_settings.algorithm) {
    case RateAlgorithm::Sliding:
        return now + per;
    case RateAlgorithm::Fixed:
        return (now / per + 1) * per;
    case RateAlgorithm::Bucket:
        break;
    }
    if (m_full < now) {
        m_full = now;
        m_fullRest = 0;
    }
    m_fullRest += per.count();
    m_full += Time(m_fullRest / m_settings.count);
    m_fullRest %= m_settings.count;
    return m_full + Time(m_fullRest > 0 ? 1 : 0);
}

} // namespace qs
