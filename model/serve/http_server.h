#pragma once

#include <QHash>
#include <QHostAddress>
#include <QTcpServer>

#include <chrono>
#include <limits>
#include <optional>
#include <unordered_map>

namespace qs {

/// A request that has arrived whole. Its body was counted and thrown away.
struct HttpRequest
{
    QByteArray method;
    QByteArray target;
    QHash<QByteArray, QByteArray> headers; ///< The names are in lower case.
    qint64 bodyBytes = 0;

    QByteArray path() const
    {
        return target.left(target.indexOf('?') < 0 ? target.size() : target.indexOf('?'));
    }
};

using HttpHeaders = QList<std::pair<QByteArray, QByteArray>>;

struct HttpResponse
{
    int status = 200;
    QByteArray body = {};
    HttpHeaders headers = {};
    QByteArray contentType = "text/plain; charset=utf-8";
};

/// Names a connection. It has at most one request open at a time.
enum class PeerId : quint64 {};

/// What a server that is open to any client allows one.
struct HttpLimits
{
    /// One more is answered with 503 and closed.
    int connections = std::numeric_limits<int>::max();
    /// For the whole of the next header, for each further piece of a body, and to take a response.
    std::optional<std::chrono::milliseconds> patience = {};
};

/// HTTP/1.1 for a server that answers late, or never.
class HttpServer final : public QObject
{
    Q_OBJECT

public:
    static constexpr int kMaxHeaderBytes = 16 * 1024;

    HttpServer();
    ~HttpServer() override;

    bool listen(const QHostAddress &address, quint16 port);
    quint16 port() const { return m_listener.serverPort(); }
    QString errorString() const { return m_listener.errorString(); }
    QAbstractSocket::SocketError error() const { return m_listener.serverError(); }

    void setLimits(const HttpLimits &limits) { m_limits = limits; }
    /// Leaves out the headers that our own client can do without. Qt reads headers one byte to a
    /// system call, so each would delay the next request.
    void omitOptionalHeaders() { m_omitsOptionalHeaders = true; }
    /// Lets a page of any origin read the responses, and answers a client that closes its sending
    /// half. Each connection then takes two file descriptors.
    void welcomeAnyClient() { m_welcomesAnyClient = true; }

    /// Neither does anything if the peer has gone.
    void respond(PeerId peer, const HttpResponse &response);
    void drop(PeerId peer);

signals:
    void requested(qs::PeerId peer, const qs::HttpRequest &request);
    /// The peer has closed while it waited for a response.
    void hungUp(qs::PeerId peer);

private:
    class Peer;

    void accept();
    void remove(PeerId id);

    QTcpServer m_listener;
    HttpLimits m_limits;

    std::unordered_map<PeerId, Peer *> m_peers;
    std::uint64_t m_accepted = 0;
    bool m_omitsOptionalHeaders = false;
    bool m_welcomesAnyClient = false;
};

} // namespace qs
