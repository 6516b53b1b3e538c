#pragma once

#include "event.h"
#include "settings.h"

#include <algorithm>
#include <utility>

namespace qs {

/// gRPC's rule for when a client may retry. It counts in millionths, so that ten tenths are one.
class RetryBudget
{
public:
    RetryBudget(const BudgetSettings &settings, std::uint32_t client, EventSink &events)
        : m_max(settings.tokens * kToken), m_reward(std::llround(settings.ratio * kToken)),
          m_left(m_max), m_client(client), m_events(events)
    {}

    bool allowsRetry() const { return 2 * m_left > m_max; }

    void count(Time now, Status status)
    {
        const std::int64_t change = isSuccess(status) ? m_reward : isRetried(status) ? -kToken : 0;
        const std::int64_t left = std::clamp<std::int64_t>(m_left + change, 0, m_max);
        if (std::exchange(m_left, left) != left)
            m_events.record({now, BudgetChanged{static_cast<double>(left) / kToken, m_client}});
    }

private:
    static constexpr std::int64_t kToken = 1'000'000;

    std::int64_t m_max;
    std::int64_t m_reward;
    std::int64_t m_left;
    std::uint32_t m_client;
    EventSink &m_events;
};

} // namespace qs
