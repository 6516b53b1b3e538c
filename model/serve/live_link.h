#pragma once

#include "alarm.h"
#include "link.h"

namespace qs {

/// The server model in real time.
class LiveLink final : public QObject
{
    Q_OBJECT

public:
    LiveLink(const Scenario &scenario, const RunClock &clock, EventSink &events,
             ServerRole role = ServerRole::Origin);

    const Link &model() const { return m_model; }
    void send(const Request &request);
    void hangUp(AttemptId id);
    void endPassedOn(AttemptId id, Status status);
    void change(const ServerChange &change);

signals:
    /// It may come before the call that causes it has returned.
    void replied(const qs::Reply &reply);
    /// The model has done something.
    void advanced();

private:
    void advance();

    const RunClock &m_clock;
    EventFan m_events;
    Link m_model;
    Alarm m_alarm;
};

} // namespace qs
