#pragma once

#include "alarm.h"
#include "http_connection.h"
#include "link.h"

namespace qs {

/// Answers each request as the server model says, once its body has arrived.
class ModelResponder final : public QObject, public Responder
{
    Q_OBJECT

public:
    /// Says which attempt a request is. One that it does not know is dropped.
    using Identify = std::function<std::optional<Request>(const HttpRequest &)>;
    /// Gives the response to a request that the model is not to see.
    using Intercept = std::function<std::optional<HttpResponse>(const HttpRequest &)>;

    ModelResponder(const Scenario &scenario, const RunClock &clock, EventSink &events,
                   Identify identify);

    const Link &model() const { return m_model; }
    void change(const ServerChange &change);
    void setIntercept(Intercept intercept) { m_intercept = std::move(intercept); }

    void requestEnded(HttpConnection &connection) override;
    void clientLeft(HttpConnection &connection) override;

signals:
    /// The model has done something.
    void advanced();
    /// The client is about to get this status, or has hung up, which is `Cancelled`.
    void ended(qs::AttemptId id, qs::Status status);

private:
    void advance();
    void answer(const Reply &reply);

    const RunClock &m_clock;
    Identify m_identify;
    Intercept m_intercept;
    EventFan m_events;
    Link m_model;
    Alarm m_alarm;
    std::unordered_map<std::uint64_t, HttpConnection *> m_connections; ///< By attempt.
    std::unordered_map<const HttpConnection *, AttemptId> m_attempts;
};

} // namespace qs
