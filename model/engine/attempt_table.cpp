#include "attempt_table.h"

namespace qs {

AttemptTable::AttemptTable(Outbox &outbox, EventSink &events) : m_outbox(outbox), m_events(events)
{
    m_starts.reserve(kMinIdMapRoom);
}

std::vector<AttemptId> AttemptTable::inFlightUpTo(AttemptId latest) const
{
    std::vector<AttemptId> found;
    for (AttemptId id{latest.job, 1}; id.attempt <= latest.attempt; ++id.attempt) {
        if (contains(id))
            found.push_back(id);
    }
    return found;
}

void AttemptTable::start(Time now, const Request &request, Time deadline)
{
    [[maybe_unused]] const bool isNew =
        m_starts.try_emplace(request.id.key(), AttemptStart{++m_started, now}).second;
    assert(isNew);
    m_outbox.sends.push_back(request);
    if (deadline != kNever)
        m_deadlines.push({deadline, request.id});
}

void AttemptTable::startHedge(Time now, const Request &request, Time deadline)
{
    start(now, request, deadline);
    m_hedges.insert(request.id);
    m_events.record(
        {now, HedgeStarted{request.id.job, shortNumber(request.id.attempt), request.bodyBytes}});
}

std::optional<AttemptStart> AttemptTable::end(Time now, AttemptId id, Status status)
{
    const auto found = m_starts.find(id.key());
    if (found == m_starts.end())
        return std::nullopt;
    const AttemptStart start = found->second;
    m_starts.erase(id.key());
    const bool isHedge = !m_hedges.empty() && m_hedges.erase(id) > 0;
    m_events.record({now, AttemptEnded{id.job, status, isHedge ? id.attempt : 0}});
    return start;
}

} // namespace qs
