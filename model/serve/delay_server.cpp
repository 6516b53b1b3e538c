#include "delay_server.h"

#include "reply_body.h"

namespace qs {
namespace {

HttpResponse allowPreflight(const HttpRequest &http)
{
    return {204,
            {},
            {{"Access-Control-Allow-Methods", http.headers.value("access-control-request-method")},
             {"Access-Control-Allow-Headers",
              http.headers.value("access-control-request-headers", "*")},
             {"Access-Control-Max-Age", "600"}}};
}

} // namespace

DelayServer::DelayServer(const Scenario &scenario, const RunClock &clock, EventSink &events,
                         Identify identify)
    : m_clock(clock), m_identify(std::move(identify)), m_events({&events}),
      m_model(scenario, m_events), m_alarm(clock)
{
    connect(&m_http, &HttpServer::requested, this, &DelayServer::receive);
    connect(&m_http, &HttpServer::hungUp, this, &DelayServer::loseClient);
    connect(&m_alarm, &Alarm::rang, this, &DelayServer::advance);
}

void DelayServer::change(const ServerChange &change)
{
    m_model.changeServer(m_clock.now(), change);
    m_alarm.set(m_model.nextWake());
}

void DelayServer::receive(PeerId peer, const HttpRequest &request)
{
    if (request.method == "OPTIONS" && request.headers.contains("access-control-request-method")) {
        m_http.respond(peer, allowPreflight(request));
        return;
    }
    if (const auto response = m_intercept ? m_intercept(request) : std::nullopt) {
        m_http.respond(peer, *response);
        return;
    }
    const std::optional<Request> known = m_identify(request);
    if (!known) {
        m_http.drop(peer);
        return;
    }
    m_waiters.emplace(known->id.key(), Waiter{peer, request.path()});
    m_attempts.emplace(peer, known->id);
    m_model.send(m_clock.now(), *known);
    advance();
}

void DelayServer::loseClient(PeerId peer)
{
    const auto attempt = m_attempts.extract(peer);
    if (!attempt)
        return;
    m_waiters.erase(attempt.mapped().key());
    emit ended(attempt.mapped(), Status::Cancelled);
    m_model.hangUp(m_clock.now(), attempt.mapped());
    advance();
}

void DelayServer::advance()
{
    for (const Reply &reply : m_model.advance(m_clock.now()))
        answer(reply);
    m_alarm.set(m_model.nextWake());
    emit advanced();
}

void DelayServer::answer(const Reply &reply)
{
    const auto waiter = m_waiters.extract(reply.id.key());
    if (!waiter)
        return;
    const PeerId peer = waiter.mapped().peer;
    m_attempts.erase(peer);
    emit ended(reply.id, reply.status);
    if (reply.status == Status::Dropped) {
        m_http.drop(peer);
        return;
    }

    HttpResponse response{code(reply.status),
                          replyBody(waiter.mapped().path, reply.status, reply.service)};
    if (reply.retryAfter)
        response.headers.append(
            {"Retry-After", QByteArray::number(qRound64(toSeconds(*reply.retryAfter)))});
    m_http.respond(peer, response);
}

} // namespace qs
