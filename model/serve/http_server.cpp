#include "http_server.h"

#include <QNetworkProxy>

namespace qs {

HttpServer::HttpServer(Responder &responder, const HttpServerOptions &options)
    : m_responder(responder), m_options(options)
{
    // Qt's defaults, 50 and 30, would make a burst of connections wait a second for a resent SYN.
    constexpr int kBacklog = 4096;
    m_listener.setListenBacklogSize(kBacklog);
    m_listener.setMaxPendingConnections(kBacklog);
    m_listener.setProxy(QNetworkProxy::NoProxy);
    connect(&m_listener, &QTcpServer::newConnection, this, &HttpServer::accept);
}

bool HttpServer::listen(const QHostAddress &address, quint16 port)
{
    return m_listener.listen(address, port);
}

void HttpServer::accept()
{
    while (QTcpSocket *socket = m_listener.nextPendingConnection()) {
        auto *connection = new HttpConnection(*socket, m_responder, m_options, this);
        connect(connection, &HttpConnection::closed, this, [this] { --m_connections; });
        if (++m_connections > m_options.maxConnections)
            connection->refuse(503);
    }
}

} // namespace qs
