#include "scenario_transport.h"

#include "http_rules.h"

namespace qs {

namespace {

/// So that an attempt ends even if the server cannot be reached at all.
constexpr int kMaxPosts = 100;

} // namespace

TransportMaker ScenarioTransport::maker()
{
    return [](const Scenario &scenario, const Timekeeper &time, EventSink &events) {
        return std::make_unique<ScenarioTransport>(scenario, time.clock(), events);
    };
}

ScenarioTransport::ScenarioTransport(const Scenario &scenario, const RunClock &clock,
                                     EventSink &events)
    : m_server(scenario, clock, events), m_managers(2, false)
{
    connect(&m_server, &EmbeddedServer::ready, this, &Transport::ready);
    connect(&m_server, &EmbeddedServer::advanced, this, &Transport::serverAdvanced);
}

ScenarioTransport::~ScenarioTransport()
{
    while (!m_exchanges.empty())
        abort(m_exchanges.begin()->first);
}

void ScenarioTransport::send(const Request &request, bool paced)
{
    post(m_exchanges[request.id] = {request, paced, paced ? 0 : request.bodyBytes});
}

void ScenarioTransport::post(Exchange &exchange)
{
    const Request &request = exchange.request;
    QNetworkRequest http = plainRequest({});
    m_server.expect(request, http);
    http.setHeader(QNetworkRequest::ContentTypeHeader, QByteArray("application/octet-stream"));
    http.setHeader(QNetworkRequest::ContentLengthHeader, qint64{request.bodyBytes});

    auto *body = new Body(request.bodyBytes);
    body->allow(exchange.allowedBytes);
    // An empty one would cost a round trip to Qt's HTTP thread.
    QNetworkReply *reply = m_managers.take().post(http, request.bodyBytes > 0 ? body : nullptr);
    body->setParent(reply);
    exchange.reply = reply;
    exchange.body = body;
    ++exchange.posts;

    connect(reply, &QNetworkReply::finished, this,
            [this, id = request.id, reply] { finish(id, *reply); });
    // The trace works out how far a paced body is, and needs to hear only of its end.
    connect(reply, &QNetworkReply::uploadProgress, this,
            [this, id = request.id, size = request.bodyBytes, paced = exchange.paced](qint64 sent) {
                if (!paced || sent == size)
                    emit progressed(id, sent);
            });
}

void ScenarioTransport::allow(AttemptId id, qint64 bytes)
{
    if (const auto found = m_exchanges.find(id); found != m_exchanges.end()) {
        found->second.allowedBytes = bytes;
        found->second.body->allow(bytes);
    }
}

void ScenarioTransport::abort(AttemptId id)
{
    if (const auto exchange = m_exchanges.extract(id))
        close(exchange.mapped());
}

void ScenarioTransport::close(const Exchange &exchange)
{
    QNetworkReply *reply = exchange.reply;
    m_server.forget(exchange.request.id);
    m_managers.release(*reply->manager());
    reply->disconnect(this); // abort() would emit finished() before it returns.
    reply->abort();
    reply->deleteLater();
}

// By HTTP status and not by Qt's error code, which is the same for 413 and 429.
void ScenarioTransport::finish(AttemptId id, const QNetworkReply &answer)
{
    const int status = answer.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    // When the server drops one request, Qt also fails those that still wait for a connection of
    // the same manager. The server has not seen them, so that is not their outcome.
    if (Exchange &exchange = m_exchanges.at(id);
        status == 0 && !m_server.hasReceived(id) && exchange.posts < kMaxPosts) {
        close(exchange);
        post(exchange);
        return;
    }
    Reply reply{id, status >= 200 ? static_cast<Status>(status) : Status::Dropped};
    reply.retryAfter =
        parseRetryAfter(answer.rawHeader("Retry-After"), QDateTime::currentDateTimeUtc());
    abort(id);
    emit replied(reply);
}

} // namespace qs
