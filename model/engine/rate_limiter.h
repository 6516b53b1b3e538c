#pragma once

#include "fifo.h"
#include "settings.h"

namespace qs {

/// A rate is `count` tokens. Each start spends one, and the three algorithms differ only in when
/// it comes back.
class RateLimiter
{
public:
    /// Only a rate that is on may be asked.
    explicit RateLimiter(const RateSettings &settings) : m_settings(settings) {}

    bool allows(Time now) const { return opensAt() <= now; }
    /// From when a token is at hand.
    Time opensAt() const;
    /// Returns when the token comes back.
    Time spend(Time now);

private:
    Time refillTime(Time now);

    RateSettings m_settings;
    Fifo<Time> m_returns;
    // When the bucket is full again, exactly: m_full plus m_fullRest / count microseconds.
    Time m_full{};
    std::int64_t m_fullRest = 0;
};

} // namespace qs
