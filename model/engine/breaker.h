#pragma once

#include "event.h"
#include "fifo.h"
#include "settings.h"

namespace qs {

/// A client's circuit breaker. It knows an attempt by its place among all attempts.
class Breaker
{
public:
    Breaker(const BreakerSettings &settings, std::uint32_t client, EventSink &events)
        : m_settings(settings), m_client(client), m_events(events)
    {}

    bool isClosed() const { return m_state == BreakerState::Closed; }
    bool allows(Time now) const
    {
        return isClosed() || (m_state == BreakerState::Open && m_until <= now);
    }

    /// Of an attempt that it has allowed.
    void noteStart(Time now, std::uint64_t order)
    {
        if (!isClosed())
            beginTrial(now, order);
    }

    void noteEnd(Time now, std::uint64_t order, Status status)
    {
        if (m_state != BreakerState::Open && order >= m_countsFrom)
            count(now, status);
    }

private:
    void beginTrial(Time now, std::uint64_t order);
    void count(Time now, Status status);
    void moveTo(Time now, BreakerState state, Time until = {});

    const BreakerSettings &m_settings;
    std::uint32_t m_client;
    EventSink &m_events;
    BreakerState m_state = BreakerState::Closed;
    Time m_until{};
    std::uint64_t m_countsFrom = 0; ///< The latest trial.
    std::int64_t m_ended = 0;
    Fifo<std::int64_t> m_failures; ///< Those in the window, as counts of `m_ended`.
};

} // namespace qs
