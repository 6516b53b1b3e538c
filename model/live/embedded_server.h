#pragma once

#include "http_client.h"
#include "http_server.h"
#include "model_responder.h"

namespace qs {

/// The delay/error server on loopback, for the attempts of this process's own run.
class EmbeddedServer final : public QObject
{
    Q_OBJECT

public:
    struct Address
    {
        QUrl url;
        HttpHeaders headers;
    };

    EmbeddedServer(const Scenario &scenario, const RunClock &clock, EventSink &events);

    /// Listens, and has `client` open so many connections, so that no attempt pays for that. Then
    /// it emits `ready`. Throws an `InputError`.
    void start(HttpClient &client, int connections);
    /// What is sent to the address is taken for `request`, until `forget`.
    Address expect(const Request &request);
    void forget(AttemptId id) { m_expected.erase(id.key()); }
    bool hasReceived(AttemptId id) const;

    const Link &model() const { return m_link.model(); }
    void change(const ServerChange &change) { m_link.change(change); }

signals:
    void ready();
    void advanced();

private:
    struct Expected
    {
        Request request;
        bool received = false;
    };

    std::optional<Request> identify(const HttpRequest &http);

    LiveLink m_link;
    ModelResponder m_responder;
    HttpServer m_http;
    QUrl m_url;
    std::unordered_map<std::uint64_t, Expected> m_expected;
};

} // namespace qs
