#pragma once

#include "http_server.h"

namespace qs::test {

/// Answers each path as `statuses` says, with 201 by default, and never if that is 0.
struct StatusServer : Responder
{
    StatusServer() : http(*this) { http.listen(QHostAddress::LocalHost, 0); }

    void requestEnded(HttpConnection &connection) override
    {
        requests << connection.request();
        const QByteArray target = connection.request().target;
        if (const int status = statuses.value(target, 201); status != 0)
            connection.respond({status, bodies.value(target), headers});
    }

    QString url() const { return QStringLiteral("http://127.0.0.1:%1/{name}").arg(http.port()); }

    HttpServer http;
    QHash<QByteArray, int> statuses;
    QHash<QByteArray, QByteArray> bodies;
    HttpHeaders headers;
    QList<HttpRequest> requests;
};

} // namespace qs::test
