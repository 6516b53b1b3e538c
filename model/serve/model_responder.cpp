#include "model_responder.h"

#include "reply_body.h"

namespace qs {

HttpResponse responseToPreflight(const HttpRequest &request)
{
    return {204,
            {},
            {{"Access-Control-Allow-Methods",
              request.header("Access-Control-Request-Method").value_or("")},
             {"Access-Control-Allow-Headers",
              request.header("Access-Control-Request-Headers").value_or("*")},
             {"Access-Control-Max-Age", "600"}}};
}

void sendReply(HttpConnection &connection, const Reply &reply, const HttpHeaders &headers)
{
    if (!isHttp(reply.status)) {
        connection.drop();
        return;
    }
    HttpResponse response{code(reply.status),
                          replyBody(connection.request().path(), reply.status, reply.service),
                          headers};
    if (reply.retryAfter)
        response.headers.append(
            {"Retry-After", QByteArray::number(qRound64(toSeconds(*reply.retryAfter)))});
    connection.respond(response);
}

ModelResponder::ModelResponder(LiveLink &link, Identify identify)
    : m_link(link), m_identify(std::move(identify))
{
    connect(&link, &LiveLink::replied, this, &ModelResponder::answer);
}

void ModelResponder::requestEnded(HttpConnection &connection)
{
    const HttpRequest &request = connection.request();
    if (request.isPreflight()) {
        connection.respond(responseToPreflight(request));
        return;
    }
    const std::optional<Request> known = m_identify(request);
    if (!known) {
        connection.drop();
        return;
    }
    m_connections.emplace(known->id.key(), &connection);
    m_attempts.emplace(&connection, known->id);
    m_link.send(*known);
}

void ModelResponder::clientLeft(HttpConnection &connection)
{
    const auto attempt = m_attempts.extract(&connection);
    if (!attempt)
        return;
    m_connections.erase(attempt.mapped().key());
    m_link.hangUp(attempt.mapped());
}

void ModelResponder::answer(const Reply &reply)
{
    if (const auto waiting = m_connections.extract(reply.id.key())) {
        m_attempts.erase(waiting.mapped());
        sendReply(*waiting.mapped(), reply);
    }
}

} // namespace qs
