#include "http_server.h"

#include "half_closed_client.h"

#include <QBasicTimer>
#include <QDateTime>
#include <QLocale>
#include <QNetworkProxy>
#include <QTcpSocket>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>

#include <optional>

// The only file that includes Beast, which is slow to compile.

namespace qs {

namespace http = boost::beast::http;

/// A Beast body that keeps only its length, so that an upload of any size needs no memory.
struct CountedBody
{
    using value_type = qint64;

    class reader // Beast looks for this name.
    {
    public:
        template <typename Header>
        reader(Header & /*header*/, value_type &count) : m_count(count)
        {}

        static void init(const boost::optional<std::uint64_t> & /*length*/,
                         boost::beast::error_code &error)
        {
            error = {};
        }

        static void finish(boost::beast::error_code &error) { error = {}; }

        template <typename Buffers>
        std::size_t put(const Buffers &buffers, boost::beast::error_code &error)
        {
            error = {};
            const std::size_t size = boost::asio::buffer_size(buffers);
            m_count += static_cast<qint64>(size);
            return size;
        }

    private:
        value_type &m_count;
    };
};

namespace {

QByteArray toBytes(boost::beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

QByteArray refusalText(int status)
{
    switch (status) {
    case 408:
        return "the rest of the request did not come";
    case 431:
        return "the header is too large";
    case 503:
        return "too many connections are open";
    default:
        return "this is not an HTTP request";
    }
}

QByteArray httpDateNow()
{
    return QLocale::c()
        .toString(QDateTime::currentDateTimeUtc(), u"ddd, dd MMM yyyy HH:mm:ss 'GMT'")
        .toLatin1();
}

// A browser that sends credentials accepts no `*`.
HttpHeaders headersForAnyPage(const QByteArray &origin)
{
    HttpHeaders headers{{"Access-Control-Allow-Origin", origin.isEmpty() ? "*" : origin},
                        {"Access-Control-Expose-Headers", "Retry-After"},
                        {"Cache-Control", "no-store"},
                        {"Vary", "Origin"}};
    if (!origin.isEmpty())
        headers.emplace_back("Access-Control-Allow-Credentials", "true");
    return headers;
}

} // namespace

class HttpServer::Peer final : public QObject
{
public:
    Peer(HttpServer &server, PeerId id, QTcpSocket *socket)
        : QObject(&server), m_server(server), m_id(id), m_socket(socket)
    {
        socket->setParent(this);
        socket->setReadBufferSize(kBufferBytes);
        socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        connect(socket, &QTcpSocket::readyRead, this, &Peer::read);
        connect(socket, &QTcpSocket::bytesWritten, this, &Peer::read, Qt::QueuedConnection);
        connect(socket, &QTcpSocket::disconnected, this, &Peer::noteEndOfInput,
                Qt::QueuedConnection);
        if (server.m_welcomesAnyClient) {
            // Or one that closed in two steps would never be missed, if its request hangs.
            socket->setSocketOption(QAbstractSocket::KeepAliveOption, 1);
            m_halfClosed.emplace(socket->socketDescriptor(), [this] { leave(); });
        }
        expectRequest();
        renewPatience();
    }

    void respond(const HttpResponse &response)
    {
        const bool hasContent = response.status != 204 && response.status != 304;
        QByteArray text = "HTTP/1.1 " + QByteArray::number(response.status) + ' '
                          + toBytes(http::obsolete_reason(http::int_to_status(response.status)))
                          + "\r\n";
        if (!m_keepAlive || !m_server.m_omitsOptionalHeaders)
            text += m_keepAlive ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
        if (hasContent)
            text += "Content-Length: " + QByteArray::number(response.body.size()) + "\r\n";
        if (hasContent && !m_server.m_omitsOptionalHeaders)
            text += "Content-Type: " + response.contentType + "\r\n";
        if (!m_server.m_omitsOptionalHeaders)
            text += "Date: " + httpDateNow() + "\r\n";
        const HttpHeaders common =
            m_server.m_welcomesAnyClient ? headersForAnyPage(m_origin) : HttpHeaders();
        for (const auto &[name, value] : common + response.headers)
            text += name + ": " + value + "\r\n";
        text += "\r\n";
        if (hasContent && !m_isHead)
            text += response.body;

        m_state = m_keepAlive ? State::Reading : State::Closing;
        renewPatience();
        write(text);
        if (m_keepAlive)
            expectRequest();
        else
            drop();
    }

    void drop()
    {
        m_state = State::Closing;
        renewPatience();
        if (hasLostSocket())
            QMetaObject::invokeMethod(this, &Peer::leave, Qt::QueuedConnection);
        else
            m_socket->disconnectFromHost();
    }

    void refuse(int status)
    {
        m_keepAlive = false;
        respond({status, refusalText(status)});
    }

protected:
    void timerEvent(QTimerEvent * /*event*/) override
    {
        if (m_state == State::Reading && m_parser && m_parser->got_some()) {
            refuse(408);
            return;
        }
        m_socket->abort();
        leave();
    }

private:
    enum class State : std::uint8_t { Reading, Waiting, Closing };

    static constexpr qint64 kBufferBytes = qint64{256} * 1024;

    bool hasLostSocket() const { return m_socket->state() == QAbstractSocket::UnconnectedState; }

    void write(const QByteArray &text)
    {
        if (!hasLostSocket()) {
            m_socket->write(text);
            m_socket->flush();
        } else if (m_halfClosed) {
            if (!m_halfClosed->respond(text))
                m_state = State::Closing;
            QMetaObject::invokeMethod(this, &Peer::noteEndOfInput, Qt::QueuedConnection);
        }
    }

    // Requests that came before the end are still answered, if the client is still there.
    void noteEndOfInput()
    {
        if (m_halfClosed)
            read();
        if (m_halfClosed && m_state == State::Waiting)
            m_halfClosed->awaitResponse();
        else
            leave();
    }

    void expectRequest()
    {
        m_parser.emplace();
        m_parser->get().body() = 0; // Beast leaves it uninitialised.
        m_parser->header_limit(kMaxHeaderBytes);
        m_parser->body_limit(std::numeric_limits<std::uint64_t>::max());
        m_isHead = false;
        m_origin.clear();
    }

    void renewPatience()
    {
        if (const auto &patience = m_server.m_limits.patience)
            m_patience.start(static_cast<int>(patience->count()), this);
    }

    // A client that sends requests and reads no responses is not read from until it does.
    void read()
    {
        while (m_state == State::Reading && m_socket->bytesToWrite() < kBufferBytes) {
            if (!parse() && !refill())
                return;
        }
    }

    bool refill()
    {
        m_input.remove(0, std::exchange(m_parsed, 0));
        if (m_input.size() > kMaxHeaderBytes) {
            refuse(431);
            return false;
        }
        const qsizetype before = m_input.size();
        if (m_socket->isOpen())
            m_input += m_socket->readAll();
        return m_input.size() > before;
    }

    /// Returns whether it got any further.
    bool parse()
    {
        if (!m_parser)
            return false;
        auto &parser = *m_parser;
        // Empty lines before a request are no part of it: RFC 9112, section 2.2.
        while (!parser.got_some() && m_parsed < m_input.size()
               && (m_input.at(m_parsed) == '\r' || m_input.at(m_parsed) == '\n')) {
            ++m_parsed;
        }
        if (m_parsed == m_input.size())
            return false;
        const bool hadHeader = parser.is_header_done();
        boost::beast::error_code error;
        const std::size_t used = parser.put(
            boost::asio::const_buffer(m_input.constData() + m_parsed, m_input.size() - m_parsed),
            error);
        m_parsed += static_cast<qsizetype>(used);

        if (error && error != http::error::need_more) {
            refuse(error == http::error::header_limit ? 431 : 400);
            return true;
        }
        if (used > 0 && parser.is_header_done())
            renewPatience();
        if (parser.is_done())
            announce(parser.get(), parser.keep_alive());
        else if (!hadHeader
                 && boost::beast::iequals(parser.get()[http::field::expect], "100-continue")
                 && parser.is_header_done() && !hasLostSocket())
            m_socket->write("HTTP/1.1 100 Continue\r\n\r\n");
        return used > 0;
    }

    void announce(const http::request<CountedBody> &message, bool keepAlive)
    {
        HttpRequest request{
            toBytes(message.method_string()), toBytes(message.target()), {}, message.body()};
        for (const auto &field : message)
            request.headers.insert(toBytes(field.name_string()).toLower(), toBytes(field.value()));
        m_keepAlive = keepAlive;
        m_origin = request.headers.value("origin");
        m_isHead = message.method() == http::verb::head;
        m_state = State::Waiting;
        m_patience.stop();
        emit m_server.requested(m_id, request);
    }

    void leave()
    {
        if (std::exchange(m_state, State::Closing) == State::Waiting)
            emit m_server.hungUp(m_id);
        m_server.remove(m_id);
    }

    HttpServer &m_server;
    PeerId m_id;
    QTcpSocket *m_socket;
    std::optional<http::request_parser<CountedBody>> m_parser;
    std::optional<HalfClosedClient> m_halfClosed;
    QBasicTimer m_patience;
    QByteArray m_origin;
    QByteArray m_input;
    qsizetype m_parsed = 0;
    State m_state = State::Reading;
    bool m_keepAlive = false;
    bool m_isHead = false;
};

HttpServer::HttpServer()
{
    // Qt's defaults, 50 and 30, would make a burst of connections wait a second for a resent SYN.
    constexpr int kBacklog = 4096;
    m_listener.setListenBacklogSize(kBacklog);
    m_listener.setMaxPendingConnections(kBacklog);
    m_listener.setProxy(QNetworkProxy::NoProxy);
    connect(&m_listener, &QTcpServer::newConnection, this, &HttpServer::accept);
}

HttpServer::~HttpServer() = default;

bool HttpServer::listen(const QHostAddress &address, quint16 port)
{
    return m_listener.listen(address, port);
}

void HttpServer::accept()
{
    while (QTcpSocket *socket = m_listener.nextPendingConnection()) {
        const auto id = static_cast<PeerId>(++m_accepted);
        Peer *peer = m_peers.emplace(id, new Peer(*this, id, socket)).first->second;
        if (std::ssize(m_peers) > m_limits.connections)
            peer->refuse(503);
    }
}

void HttpServer::remove(PeerId id)
{
    if (const auto peer = m_peers.extract(id))
        peer.mapped()->deleteLater();
}

void HttpServer::respond(PeerId peer, const HttpResponse &response)
{
    if (const auto found = m_peers.find(peer); found != m_peers.end())
        found->second->respond(response);
}

void HttpServer::drop(PeerId peer)
{
    if (const auto found = m_peers.find(peer); found != m_peers.end())
        found->second->drop();
}

} // namespace qs
