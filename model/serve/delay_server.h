#pragma once

#include "alarm.h"
#include "http_server.h"
#include "link.h"

namespace qs {

/// The server model behind a real socket.
class DelayServer final : public QObject
{
    Q_OBJECT

public:
    /// Says which attempt a request is. One that it does not know is dropped.
    using Identify = std::function<std::optional<Request>(const HttpRequest &)>;
    /// Gives the response to a request that the model is not to see.
    using Intercept = std::function<std::optional<HttpResponse>(const HttpRequest &)>;

    DelayServer(const Scenario &scenario, const RunClock &clock, EventSink &events,
                Identify identify);

    HttpServer &http() { return m_http; }
    const Link &model() const { return m_model; }
    void change(const ServerChange &change);
    void setIntercept(Intercept intercept) { m_intercept = std::move(intercept); }

signals:
    /// The model has done something.
    void advanced();
    /// The client is about to get this status, or has hung up, which is `Cancelled`.
    void ended(qs::AttemptId id, qs::Status status);

private:
    struct Waiter
    {
        PeerId peer;
        QByteArray path;
    };

    void receive(PeerId peer, const HttpRequest &request);
    void loseClient(PeerId peer);
    void advance();
    void answer(const Reply &reply);

    const RunClock &m_clock;
    Identify m_identify;
    Intercept m_intercept;
    EventFan m_events;
    Link m_model;
    HttpServer m_http;
    Alarm m_alarm;
    std::unordered_map<std::uint64_t, Waiter> m_waiters; ///< By attempt.
    std::unordered_map<PeerId, AttemptId> m_attempts;
};

} // namespace qs
