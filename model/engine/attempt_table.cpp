#include "attempt_table.h"

namespace qs {

AttemptTable::AttemptTable(Outbox &outbox, EventFan &events) : m_outbox(outbox), m_events(events) {}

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
    assert(!contains(request.id));
    const Handle attempt = m_attempts.add(request.id, {{++m_started, now}});
    m_outbox.sends.push_back(request);
    if (deadline != kNever)
        m_deadlines.push({deadline, request.id, attempt});
}

void AttemptTable::startExtra(Time now, const Request &request, Time deadline)
{
    start(now, request, deadline);
    m_attempts.find(request.id)->isExtra = true;
}

void AttemptTable::startHedge(Time now, const Request &request, Time deadline)
{
    startExtra(now, request, deadline);
    m_events.record(
        now, HedgeStarted{request.id.job, shortNumber(request.id.attempt), request.bodyBytes});
}

std::optional<AttemptStart> AttemptTable::end(Time now, AttemptId id, Status status)
{
    const std::optional<Attempt> attempt = m_attempts.take(id);
    if (!attempt)
        return std::nullopt;
    m_events.record(now, AttemptEnded{id.job, status, attempt->isExtra ? id.attempt : 0});
    return attempt->start;
}

} // namespace qs
