#pragma once

#include "http_connection.h"

#include <QHostAddress>
#include <QTcpServer>

namespace qs {

/// HTTP/1.1 with bodies streamed both ways. What it answers is up to a `Responder`.
class HttpServer final : public QObject
{
    Q_OBJECT

public:
    /// `responder` outlives it.
    explicit HttpServer(Responder &responder, const HttpServerOptions &options = {});

    bool listen(const QHostAddress &address, quint16 port);
    quint16 port() const { return m_listener.serverPort(); }
    QString errorString() const { return m_listener.errorString(); }
    QAbstractSocket::SocketError error() const { return m_listener.serverError(); }

private:
    void accept();

    Responder &m_responder;
    HttpServerOptions m_options;
    QTcpServer m_listener;
    int m_connections = 0;
};

} // namespace qs
