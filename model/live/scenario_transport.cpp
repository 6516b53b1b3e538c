#include "scenario_transport.h"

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
    : m_server(scenario, clock, events), m_client({}, {.sharesManagers = true})
{
    connect(&m_server, &EmbeddedServer::ready, this, &Transport::ready);
    connect(&m_server, &EmbeddedServer::advanced, this, &Transport::serverAdvanced);
}

void ScenarioTransport::send(const Request &request, bool paced)
{
    post(m_attempts[request.id] = {request, paced, paced ? 0 : request.bodyBytes});
}

void ScenarioTransport::post(Attempt &attempt)
{
    const AttemptId id = attempt.request.id;
    const qint64 size = attempt.request.bodyBytes;
    const auto [url, headers] = m_server.expect(attempt.request);
    OutgoingRequest request{"POST", url, headers};
    // An empty one would cost a round trip to Qt's HTTP thread.
    if (size > 0) {
        request.body = std::make_unique<Body>(size);
        request.body->allow(attempt.allowedBytes);
    }
    attempt.body = request.body.get();
    attempt.exchange = &m_client.send(std::move(request));
    ++attempt.posts;

    connect(attempt.exchange, &HttpExchange::ended, this,
            [this, id](const HttpAnswer &answer) { finish(id, answer); });
    // The trace works out how far a paced body is, and needs to hear only of its end.
    connect(attempt.exchange, &HttpExchange::progressed, this,
            [this, id, size, paced = attempt.paced](qint64 sent) {
                if (!paced || sent == size)
                    emit progressed(id, sent);
            });
}

void ScenarioTransport::allow(AttemptId id, qint64 bytes)
{
    if (const auto found = m_attempts.find(id);
        found != m_attempts.end() && found->second.body != nullptr) {
        found->second.allowedBytes = bytes;
        found->second.body->allow(bytes);
    }
}

void ScenarioTransport::abort(AttemptId id)
{
    if (const auto attempt = m_attempts.extract(id)) {
        m_server.forget(id);
        attempt.mapped().exchange->abort();
    }
}

void ScenarioTransport::finish(AttemptId id, const HttpAnswer &answer)
{
    // When the server drops one request, Qt also fails those that still wait for a connection of
    // the same manager. The server has not seen them, so that is not their outcome.
    if (Attempt &attempt = m_attempts.at(id);
        !isHttp(answer.status) && !m_server.hasReceived(id) && attempt.posts < kMaxPosts) {
        post(attempt);
        return;
    }
    abort(id);
    emit replied({.id = id,
                  .status = isHttp(answer.status) ? answer.status : Status::Dropped,
                  .retryAfter = answer.retryAfter});
}

} // namespace qs
