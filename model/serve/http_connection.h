#pragma once

#include "half_closed_client.h"
#include "http_answer.h"
#include "request_parser.h"
#include "responder.h"

#include <QBasicTimer>
#include <QElapsedTimer>
#include <QTcpSocket>

#include <chrono>
#include <limits>

namespace qs {

struct HttpServerOptions
{
    /// One more is answered with 503 and closed.
    int maxConnections = std::numeric_limits<int>::max();
    /// For the whole of the next head, for each further piece of a body, and to take a response.
    std::optional<std::chrono::milliseconds> clientTimeout = {};
    /// Lets a page of any origin read the responses, and answers a client that closes its sending
    /// half. Each connection then takes two file descriptors.
    bool servesAnyClient = false;
    /// Leaves out the headers that our own client can do without. Qt reads headers one byte to a
    /// system call, so each would delay the next request.
    bool omitsOptionalHeaders = false;
};

struct HttpResponse
{
    int status = 200;
    QByteArray body = {};
    HttpHeaders headers = {};
    QByteArray contentType = "text/plain; charset=utf-8";
};

/// A client of an `HttpServer`. It has at most one request open at a time.
class HttpConnection final : public QObject
{
    Q_OBJECT

public:
    /// Takes `socket`.
    HttpConnection(QTcpSocket &socket, Responder &responder, const HttpServerOptions &options,
                   QObject *parent);

    const HttpRequest &request() const { return m_parser.request(); }
    /// How long the connection had been idle before that request; 0 before its first.
    Time idleTime() const { return m_idleTime; }
    /// Holds back the rest of the request's body, and so in the end the client.
    void setPaused(bool paused);

    void respond(const HttpResponse &response);
    /// Another server's response in three steps, with no header added but those of the connection.
    /// Without a `length`, the body goes in chunks.
    void sendHead(const AnswerHead &head, std::optional<qint64> length);
    void sendBody(QByteArrayView piece);
    void endResponse();
    /// False for the response to HEAD, and for a 204 or a 304.
    bool responseHasBody() const { return m_responseHasBody; }
    /// Whether the client is behind with reading. More of the response should wait for `drained`.
    bool isCongested() const { return m_socket.bytesToWrite() >= kBufferBytes; }

    /// Closes after what has been sent so far.
    void drop();
    /// Answers with the server's own complaint, and closes.
    void refuse(int status);

signals:
    void closed();

protected:
    void timerEvent(QTimerEvent *event) override;

private:
    enum class Response : std::uint8_t { None, Awaited, Begun, Ended };

    static constexpr qint64 kBufferBytes = qint64{256} * 1024;

    bool isAnswering() const
    {
        return m_response == Response::Awaited || m_response == Response::Begun;
    }
    bool hasLostSocket() const { return m_socket.state() == QAbstractSocket::UnconnectedState; }
    QByteArray beginResponse(const AnswerHead &head, std::optional<qint64> length);
    void write(const QByteArray &bytes);
    void noteWritten();
    void read();
    bool refill();
    bool parse();
    void finishIfBothEnded();
    void restartTimeout();
    void noteEndOfInput();
    void loseResponder();
    void leave();

    QTcpSocket &m_socket;
    Responder &m_responder;
    HttpServerOptions m_options;
    RequestParser m_parser;
    std::optional<HalfClosedClient> m_halfClosed;
    QBasicTimer m_timeout;
    QElapsedTimer m_sinceResponse;
    Time m_idleTime{};
    QByteArray m_input;
    qsizetype m_parsed = 0;
    Response m_response = Response::None;
    bool m_keepsAlive = false;
    bool m_responseHasBody = false;
    bool m_sendsChunks = false;
    bool m_wasCongested = false;
    bool m_isPaused = false;
    bool m_isClosing = false;
    bool m_hasLeft = false;
};

} // namespace qs
