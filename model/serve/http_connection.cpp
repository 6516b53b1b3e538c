#include "http_connection.h"

#include <QDateTime>
#include <QLocale>

#include <boost/beast/http/status.hpp>

namespace qs {
namespace {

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

QByteArray usualReason(int status)
{
    namespace http = boost::beast::http;
    const auto reason = http::obsolete_reason(http::int_to_status(status));
    return {reason.data(), std::ssize(reason)};
}

QByteArray httpDateNow()
{
    return QLocale::c()
        .toString(QDateTime::currentDateTimeUtc(), u"ddd, dd MMM yyyy HH:mm:ss 'GMT'")
        .toLatin1();
}

bool hasContent(int status)
{
    return status != 204 && status != 304;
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

HttpConnection::HttpConnection(QTcpSocket &socket, Responder &responder,
                               const HttpServerOptions &options, QObject *parent)
    : QObject(parent), m_socket(socket), m_responder(responder), m_options(options)
{
    socket.setParent(this);
    socket.setReadBufferSize(kBufferBytes);
    socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
    connect(&socket, &QTcpSocket::readyRead, this, &HttpConnection::read);
    connect(&socket, &QTcpSocket::bytesWritten, this, &HttpConnection::noteWritten,
            Qt::QueuedConnection);
    connect(&socket, &QTcpSocket::disconnected, this, &HttpConnection::noteEndOfInput,
            Qt::QueuedConnection);
    if (options.servesAnyClient) {
        // Or one that closed in two steps would never be missed, if its request hangs.
        socket.setSocketOption(QAbstractSocket::KeepAliveOption, 1);
        m_halfClosed.emplace(socket.socketDescriptor(), [this] { leave(); });
    }
    restartTimeout();
}

void HttpConnection::setPaused(bool paused)
{
    const bool wasPaused = std::exchange(m_isPaused, paused);
    restartTimeout();
    if (wasPaused && !paused)
        QMetaObject::invokeMethod(this, &HttpConnection::read, Qt::QueuedConnection);
}

// In one write, and so in one packet.
void HttpConnection::respond(const HttpResponse &response)
{
    HttpHeaders headers;
    if (!m_options.omitsOptionalHeaders)
        headers.emplace_back("Date", httpDateNow());
    if (m_options.servesAnyClient)
        headers += headersForAnyPage(request().header("Origin").value_or(QByteArray()));
    if (hasContent(response.status) && !m_options.omitsOptionalHeaders)
        headers.emplace_back("Content-Type", response.contentType);
    const QByteArray head =
        beginResponse({response.status, usualReason(response.status), headers + response.headers},
                      response.body.size());
    write(m_responseHasBody ? head + response.body : head);
    endResponse();
}

void HttpConnection::sendHead(const AnswerHead &head, std::optional<qint64> length)
{
    write(beginResponse(head, length));
}

QByteArray HttpConnection::beginResponse(const AnswerHead &head, std::optional<qint64> length)
{
    const int status = head.status;
    m_response = Response::Begun;
    m_responseHasBody = hasContent(status) && request().method != "HEAD";
    m_sendsChunks = m_responseHasBody && !length && request().takesChunks;
    // Then only the end of the connection can mark the end of the body.
    if (m_responseHasBody && !length && !m_sendsChunks)
        m_keepsAlive = false;

    HttpHeaders all;
    if (!m_keepsAlive || !m_options.omitsOptionalHeaders)
        all.emplace_back("Connection", m_keepsAlive ? "keep-alive" : "close");
    if (m_sendsChunks)
        all.emplace_back("Transfer-Encoding", "chunked");
    else if (length && hasContent(status))
        all.emplace_back("Content-Length", QByteArray::number(*length));
    QByteArray text = "HTTP/1.1 " + QByteArray::number(status) + ' ' + head.reason + "\r\n";
    for (const auto &[name, value] : all + head.headers)
        text += name + ": " + value + "\r\n";
    return text + "\r\n";
}

void HttpConnection::sendBody(QByteArrayView piece)
{
    if (!m_responseHasBody || piece.isEmpty())
        return;
    write(m_sendsChunks
              ? QByteArray::number(piece.size(), 16) + "\r\n" + piece.toByteArray() + "\r\n"
              : piece.toByteArray());
}

// What is left of the request is read and thrown away.
void HttpConnection::endResponse()
{
    if (m_sendsChunks)
        write("0\r\n\r\n");
    m_response = Response::Ended;
    setPaused(false);
    finishIfBothEnded();
}

void HttpConnection::finishIfBothEnded()
{
    if (m_response != Response::Ended || !m_parser.isDone())
        return;
    if (!m_keepsAlive) {
        drop();
        return;
    }
    m_parser.restart();
    m_sinceResponse.start();
    m_response = Response::None;
    restartTimeout();
    // The next request may have arrived already.
    if (hasLostSocket())
        QMetaObject::invokeMethod(this, &HttpConnection::noteEndOfInput, Qt::QueuedConnection);
    else if (m_parsed < m_input.size() || m_socket.bytesAvailable() > 0)
        QMetaObject::invokeMethod(this, &HttpConnection::read, Qt::QueuedConnection);
}

void HttpConnection::drop()
{
    m_response = Response::None;
    m_isClosing = true;
    restartTimeout();
    if (hasLostSocket())
        QMetaObject::invokeMethod(this, &HttpConnection::leave, Qt::QueuedConnection);
    else
        m_socket.disconnectFromHost();
}

void HttpConnection::refuse(int status)
{
    const bool canAnswer = m_response == Response::None || m_response == Response::Awaited;
    loseResponder();
    m_keepsAlive = false;
    if (canAnswer)
        respond({status, refusalText(status)});
    drop();
}

void HttpConnection::write(const QByteArray &bytes)
{
    if (!hasLostSocket()) {
        m_socket.write(bytes);
        m_socket.flush();
        if (isCongested() && !std::exchange(m_wasCongested, true))
            restartTimeout();
    } else if (!m_halfClosed || !m_halfClosed->respond(bytes)) {
        m_isClosing = true;
        QMetaObject::invokeMethod(this, &HttpConnection::leave, Qt::QueuedConnection);
    }
}

void HttpConnection::noteWritten()
{
    if (m_wasCongested) {
        m_wasCongested = isCongested();
        restartTimeout();
        if (!m_wasCongested && isAnswering())
            m_responder.drained(*this);
    }
    read();
}

// A client that sends requests and reads no responses is not read from until it does.
void HttpConnection::read()
{
    while (!m_isClosing && (!m_isPaused || hasLostSocket()) && !m_parser.isDone()
           && (m_parser.hasHead() || !isCongested())) {
        if (!parse() && !refill())
            return;
    }
}

bool HttpConnection::refill()
{
    m_input.remove(0, std::exchange(m_parsed, 0));
    if (m_input.size() > RequestParser::kMaxHeaderBytes) {
        refuse(431);
        return false;
    }
    const qsizetype before = m_input.size();
    if (m_socket.isOpen())
        m_input += m_socket.readAll();
    return m_input.size() > before;
}

/// Returns whether it got any further.
bool HttpConnection::parse()
{
    if (m_parsed == m_input.size())
        return false;
    const RequestParser::Step step = m_parser.parse(QByteArrayView(m_input).sliced(m_parsed));
    if (step.refusal != 0) {
        refuse(step.refusal);
        return true;
    }
    m_parsed += step.used;
    if (step.endsHead) {
        m_keepsAlive = request().keepsAlive;
        if (m_sinceResponse.isValid())
            m_idleTime = std::chrono::milliseconds(m_sinceResponse.elapsed());
        m_response = Response::Awaited;
        const bool expectsContinue =
            request().header("Expect").value_or("").toLower() == "100-continue";
        if (expectsContinue && !m_parser.isDone() && !hasLostSocket())
            m_socket.write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    if (step.used > 0 && m_parser.hasHead())
        restartTimeout();

    // After each call, the response may have ended and the parser be waiting for the next request.
    if (step.endsHead)
        m_responder.headArrived(*this);
    if (!step.body.isEmpty() && isAnswering())
        m_responder.bodyArrived(*this, step.body);
    if (m_parser.isDone() && isAnswering())
        m_responder.requestEnded(*this);
    finishIfBothEnded();
    return step.used > 0;
}

// It runs only while the client has the next move.
void HttpConnection::restartTimeout()
{
    const bool waitsForResponder =
        isAnswering() && (m_isPaused || m_parser.isDone()) && !m_wasCongested;
    if (m_options.clientTimeout && !waitsForResponder)
        m_timeout.start(static_cast<int>(m_options.clientTimeout->count()), this);
    else
        m_timeout.stop();
}

void HttpConnection::timerEvent(QTimerEvent * /*event*/)
{
    if (!m_isClosing && m_parser.hasBegun() && !m_parser.isDone()) {
        refuse(408);
        return;
    }
    m_socket.abort();
    leave();
}

// Requests that came before the end are still answered, if the client is still there. One that
// closes in the middle of a response has had enough of it.
void HttpConnection::noteEndOfInput()
{
    if (m_halfClosed)
        read();
    if (m_halfClosed && m_response == Response::Awaited && m_parser.isDone())
        m_halfClosed->awaitResponse();
    else
        leave();
}

void HttpConnection::loseResponder()
{
    if (!isAnswering())
        return;
    m_response = Response::None;
    m_responder.clientLeft(*this);
}

void HttpConnection::leave()
{
    if (std::exchange(m_hasLeft, true))
        return;
    m_isClosing = true;
    loseResponder();
    emit closed();
    deleteLater();
}

} // namespace qs
