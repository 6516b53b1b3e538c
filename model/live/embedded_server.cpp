#include "embedded_server.h"

#include "input_error.h"
#include "logging.h"

namespace qs {
namespace {

constexpr auto kAttemptHeader = "x-queuescope-attempt";

} // namespace

EmbeddedServer::EmbeddedServer(const Scenario &scenario, const RunClock &clock, EventSink &events)
    : m_link(scenario, clock, events),
      m_responder(m_link, [this](const HttpRequest &http) { return identify(http); }),
      m_http(m_responder, {.omitsOptionalHeaders = true})
{
    connect(&m_link, &LiveLink::advanced, this, &EmbeddedServer::advanced);
}

void EmbeddedServer::start(HttpClient &client, int connections)
{
    if (!m_http.listen(QHostAddress::LocalHost, 0))
        throw InputError(Tr::tr("The embedded server cannot start: %1").arg(m_http.errorString()));
    m_url = QUrl(QStringLiteral("http://127.0.0.1:%1/").arg(m_http.port()));
    qCDebug(logServer) << "embedded, on port" << m_http.port();

    for (int opened = 0; opened < std::max(connections, 1); ++opened) {
        const HttpExchange &preflight =
            client.send({"OPTIONS", m_url, {{"Access-Control-Request-Method", "POST"}}});
        connect(&preflight, &HttpExchange::ended, this, [this, &client] {
            if (client.inFlight() == 0)
                emit ready();
        });
    }
}

EmbeddedServer::Address EmbeddedServer::expect(const Request &request)
{
    m_expected.emplace(request.id.key(), Expected{request});
    QUrl url = m_url;
    url.setPath(u'/' + QString::number(number(request.id.job)));
    return {url, {{kAttemptHeader, QByteArray::number(quint64{request.id.key()})}}};
}

bool EmbeddedServer::hasReceived(AttemptId id) const
{
    const auto found = m_expected.find(id.key());
    return found != m_expected.end() && found->second.received;
}

// Only once: Qt resends a request by itself when the server closes without an answer, and that is
// no new attempt.
std::optional<Request> EmbeddedServer::identify(const HttpRequest &http)
{
    const auto found = m_expected.find(http.header(kAttemptHeader).value_or("").toULongLong());
    if (found == m_expected.end() || std::exchange(found->second.received, true))
        return std::nullopt;
    return found->second.request;
}

} // namespace qs
