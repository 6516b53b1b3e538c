#pragma once

#include "embedded_server.h"
#include "transport.h"

namespace qs {

/// Sends a scenario's jobs to the embedded server, with bodies of zeros.
class ScenarioTransport final : public Transport
{
public:
    static TransportMaker maker();

    ScenarioTransport(const Scenario &scenario, const RunClock &clock, EventSink &events);

    int capacity() const override { return m_client.capacity(); }
    const Link *model() const override { return &m_server.model(); }
    void open(int connections) override { m_server.start(m_client, connections); }
    void send(const Request &request, bool paced) override;
    void allow(AttemptId id, qint64 bytes) override;
    void abort(AttemptId id) override;
    void changeServer(const ServerChange &change) override { m_server.change(change); }
    bool hasReachedServer(AttemptId id) const override { return m_server.hasReceived(id); }
    bool waitsForever(AttemptId id) const override { return model()->servers().isHanging(id); }

private:
    struct Attempt
    {
        Request request;
        bool paced = false;
        qint64 allowedBytes = 0;
        int posts = 0;
        HttpExchange *exchange = nullptr;
        Body *body = nullptr; ///< Null if it is empty.
    };

    void post(Attempt &attempt);
    void finish(AttemptId id, const HttpAnswer &answer);

    EmbeddedServer m_server;
    HttpClient m_client;
    std::map<AttemptId, Attempt> m_attempts;
};

} // namespace qs
