#include "breaker.h"

namespace qs {

[[gnu::noinline]] void Breaker::beginTrial(Time now, std::uint64_t order)
{
    assert(allows(now));
    m_countsFrom = order;
    moveTo(now, BreakerState::Trial);
}

[[gnu::noinline]] void Breaker::count(Time now, Status status)
{
    const bool failed = isRetried(status);
    if (m_state == BreakerState::Trial) {
        if (status == Status::Cancelled)
            moveTo(now, BreakerState::Open, now); // It has decided nothing, so the next may try.
        else if (failed)
            moveTo(now, BreakerState::Open, now + m_settings.openFor);
        else
            moveTo(now, BreakerState::Closed);
        return;
    }
    if (status == Status::Cancelled)
        return;

    const std::int64_t tooOld = ++m_ended - m_settings.window.value_or(m_settings.failures);
    while (!m_failures.empty() && m_failures.front() <= tooOld)
        m_failures.pop();
    if (!failed)
        return;
    m_failures.push(m_ended);
    if (m_failures.size() >= m_settings.failures) {
        m_failures.clear();
        moveTo(now, BreakerState::Open, now + m_settings.openFor);
    }
}

void Breaker::moveTo(Time now, BreakerState state, Time until)
{
    m_state = state;
    m_until = until;
    m_events.record({now, BreakerChanged{state, until, m_client}});
}

} // namespace qs
