#include "part_log.h"

namespace qs {

void PartLog::record(Position position, const Event &event)
{
    if (m_positions.size() % kEventsPerCopy == 0)
        m_copies.push_back(m_latest);
    m_positions.push_back(position);
    m_latest.record(event);
    if (event.as<PartMoved>().value_or(PartMoved()).startsAttempt())
        m_starts.push_back(event.at);
    else if (const auto end = event.as<AttemptEnded>(); end && isFailure(end->status))
        m_failures.push_back({event.at, end->status});
}

PartStates PartLog::at(const Events &events, Position position) const
{
    const std::size_t count = std::ranges::lower_bound(m_positions, position) - m_positions.begin();
    if (count == m_positions.size())
        return m_latest;
    PartStates parts = m_copies[count / kEventsPerCopy];
    for (std::size_t index = count - count % kEventsPerCopy; index < count; ++index)
        parts.record(events[m_positions[index]]);
    return parts;
}

std::ptrdiff_t PartLog::startsWithin(Time from, Time to) const
{
    return std::ranges::upper_bound(m_starts, to) - std::ranges::lower_bound(m_starts, from);
}

} // namespace qs
