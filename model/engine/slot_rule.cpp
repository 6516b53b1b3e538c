#include "slot_rule.h"

#include <cassert>

namespace qs {

SlotRule::SlotRule(const Scenario &scenario, EventSink &events)
    : m_scenario(scenario), m_events(events)
{
    setLimit(Time(), scenario.client.limit);
}

Blockage SlotRule::blockage(Time /*now*/) const
{
    return {m_inUse < m_limit ? Gate::Open : Gate::SlotsTaken};
}

void SlotRule::take(Time /*now*/, JobId /*job*/)
{
    ++m_inUse;
}

void SlotRule::release(Time /*now*/, JobId /*job*/)
{
    assert(m_inUse > 0);
    --m_inUse;
}

void SlotRule::obey(Time now, const Command &command)
{
    if (command.verb == Verb::SetLimit)
        setLimit(now, command.limit);
}

void SlotRule::setLimit(Time now, int limit)
{
    if (limit == m_limit)
        return;
    m_limit = limit;
    record(Event::of(EventKind::LimitSet, now, limit));
}

} // namespace qs
