#include "model_responder.h"

#include "reply_body.h"

namespace qs {
namespace {

HttpResponse allowPreflight(const HttpRequest &http)
{
    return {204,
            {},
            {{"Access-Control-Allow-Methods",
              http.header("Access-Control-Request-Method").value_or("")},
             {"Access-Control-Allow-Headers",
              http.header("Access-Control-Request-Headers").value_or("*")},
             {"Access-Control-Max-Age", "600"}}};
}

} // namespace

ModelResponder::ModelResponder(const Scenario &scenario, const RunClock &clock, EventSink &events,
                               Identify identify)
    : m_clock(clock), m_identify(std::move(identify)), m_events({&events}),
      m_model(scenario, m_events), m_alarm(clock)
{
    connect(&m_alarm, &Alarm::rang, this, &ModelResponder::advance);
}

void ModelResponder::change(const ServerChange &change)
{
    m_model.changeServer(m_clock.now(), change);
    m_alarm.set(m_model.nextWake());
}

void ModelResponder::requestEnded(HttpConnection &connection)
{
    const HttpRequest &request = connection.request();
    if (request.method == "OPTIONS" && request.header("Access-Control-Request-Method")) {
        connection.respond(allowPreflight(request));
        return;
    }
    if (const auto response = m_intercept ? m_intercept(request) : std::nullopt) {
        connection.respond(*response);
        return;
    }
    const std::optional<Request> known = m_identify(request);
    if (!known) {
        connection.drop();
        return;
    }
    m_connections.emplace(known->id.key(), &connection);
    m_attempts.emplace(&connection, known->id);
    m_model.send(m_clock.now(), *known);
    advance();
}

void ModelResponder::clientLeft(HttpConnection &connection)
{
    const auto attempt = m_attempts.extract(&connection);
    if (!attempt)
        return;
    m_connections.erase(attempt.mapped().key());
    emit ended(attempt.mapped(), Status::Cancelled);
    m_model.hangUp(m_clock.now(), attempt.mapped());
    advance();
}

void ModelResponder::advance()
{
    for (const Reply &reply : m_model.advance(m_clock.now()))
        answer(reply);
    m_alarm.set(m_model.nextWake());
    emit advanced();
}

void ModelResponder::answer(const Reply &reply)
{
    const auto waiting = m_connections.extract(reply.id.key());
    if (!waiting)
        return;
    HttpConnection &connection = *waiting.mapped();
    m_attempts.erase(&connection);
    emit ended(reply.id, reply.status);
    if (reply.status == Status::Dropped) {
        connection.drop();
        return;
    }

    HttpResponse response{code(reply.status),
                          replyBody(connection.request().path(), reply.status, reply.service)};
    if (reply.retryAfter)
        response.headers.append(
            {"Retry-After", QByteArray::number(qRound64(toSeconds(*reply.retryAfter)))});
    connection.respond(response);
}

} // namespace qs
