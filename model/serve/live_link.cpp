#include "live_link.h"

namespace qs {

LiveLink::LiveLink(const Scenario &scenario, const RunClock &clock, EventSink &events,
                   ServerRole role)
    : m_clock(clock), m_events({&events}), m_model(scenario, m_events, role), m_alarm(clock)
{
    connect(&m_alarm, &Alarm::rang, this, &LiveLink::advance);
}

void LiveLink::send(const Request &request)
{
    m_model.send(m_clock.now(), request);
    advance();
}

void LiveLink::hangUp(AttemptId id)
{
    m_model.hangUp(m_clock.now(), id);
    advance();
}

void LiveLink::endPassedOn(AttemptId id, Status status)
{
    m_model.endPassedOn(m_clock.now(), id, status);
    advance();
}

void LiveLink::change(const ServerChange &change)
{
    m_model.changeServer(m_clock.now(), change);
    m_alarm.set(m_model.nextWake());
}

void LiveLink::advance()
{
    // A copy, since a receiver may call back.
    for (const Reply &reply : std::vector(m_model.advance(m_clock.now())))
        emit replied(reply);
    m_alarm.set(m_model.nextWake());
    emit advanced();
}

} // namespace qs
