#include "file_transfer.h"

#include "http_rules.h"
#include "logging.h"

namespace qs {

namespace {

// A server that has stored a request and then drops its connection looks just like one that had
// closed the connection before. PUT and MKCOL may simply go again. A POST must leave no doubt, so
// it gets a connection of its own. The embedded server says what it has received.
bool isIdempotent(const Destination &destination)
{
    return destination.method != "POST" || destination.url.isEmpty();
}

} // namespace

FileTransfer::FileTransfer(UploadRoute &route, const QNetworkRequest &request,
                           std::optional<UploadFile> file, QObject *parent)
    : QObject(parent), m_route(route), m_request(request), m_file(std::move(file)),
      m_wrapping(m_file ? FileBody::Wrapping::of(route.destination(), *m_file)
                        : FileBody::Wrapping()),
      m_manager(&route.managers().take()), m_fileSize(m_file ? m_file->size : 0),
      m_allowed(m_fileSize), m_mayRepeat(isIdempotent(route.destination())),
      m_reusesConnection(m_mayRepeat)
{}

void FileTransfer::start()
{
    m_request.setUrl(m_request.url().adjusted(QUrl::RemoveUserInfo));
    if (m_file)
        m_request.setRawHeader("Content-Type", m_wrapping.contentType);
    m_request.setHeader(QNetworkRequest::ContentLengthHeader,
                        m_wrapping.head.size() + m_fileSize + m_wrapping.tail.size());
    // Then the server closes first, and this machine does not run out of ports.
    if (!isIdempotent(m_route.destination()))
        m_request.setRawHeader("Connection", "close");
    sendWhole();
}

void FileTransfer::sendWhole()
{
    FileBody *fileBody = m_file ? new FileBody(*m_file, m_wrapping) : nullptr;
    Body *body = fileBody != nullptr ? fileBody : new Body(0);
    body->setParent(this);
    if (fileBody != nullptr && fileBody->fault() != Status::None) {
        failSoon(fileBody->fault());
        return;
    }
    body->allow(m_allowed);
    const HttpExchange *exchange = send(body);
    if (exchange == nullptr)
        return;
    m_body = fileBody;
    connect(exchange, &HttpExchange::ended, this, &FileTransfer::judge);
    if (fileBody != nullptr) {
        connect(exchange, &HttpExchange::progressed, this, &FileTransfer::noteProgress);
        connect(fileBody, &FileBody::failed, exchange, &HttpExchange::endSoon);
    }
}

// Qt reads no answer while it is still sending, so a server that refuses the head and closes looks
// like a broken network. Asked with the head alone, it says why.
void FileTransfer::sendHeadAlone(const HttpAnswer &loss)
{
    qCDebug(logUpload) << "asking with the head alone, after" << name(loss.status).c_str();
    const HttpExchange *exchange = send(nullptr);
    if (exchange == nullptr)
        return;
    connect(exchange, &HttpExchange::ended, this, [this, loss](const HttpAnswer &answer) {
        endExchange();
        constexpr int kExpectationFailed = 417; // It is about this question, not about the file.
        const bool tells = isHttp(answer.status) && code(answer.status) != kExpectationFailed;
        actOn(tells ? answer : loss, false);
    });
}

HttpExchange *FileTransfer::send(Body *body)
{
    if (!m_reusesConnection)
        m_manager = &m_route.managers().renew(*m_manager);
    QNetworkRequest request = m_request;
    if (!m_route.prepare(request, *m_manager)) {
        failSoon(Status::ProxyFailed);
        return nullptr;
    }
    if (body == nullptr)
        request.setRawHeader("Expect", "100-continue");
    const Destination &destination = m_route.destination();
    m_exchange = new HttpExchange(destination.stallTimeout, m_route.watch(), this);
    if (!destination.url.isEmpty())
        connect(m_exchange, &HttpExchange::sent, this, &FileTransfer::requestSent);
    m_exchange->send(*m_manager, request, m_file ? destination.method : "MKCOL", body);
    return m_exchange;
}

void FileTransfer::allow(qint64 bytes)
{
    m_allowed = bytes;
    if (m_body != nullptr)
        m_body->allow(bytes);
}

void FileTransfer::noteProgress(qint64 bodyBytes)
{
    m_sent = std::max(m_sent, m_body->fileBytesIn(bodyBytes));
    if (m_sent > m_reported && (m_sent == m_fileSize || m_sent - m_reported > m_fileSize / 100)) {
        m_reported = m_sent;
        emit progressed(m_sent);
    }
}

void FileTransfer::judge(const HttpAnswer &answer)
{
    const Status fault = m_body != nullptr ? m_body->fault() : Status::None;
    const bool sentWhole = m_body == nullptr || m_body->wasReadWhole();
    const bool brokeOff = !sentWhole && m_exchange->hasBegunSending() && !isHttp(answer.status);
    endExchange();
    if (fault != Status::None) {
        finish({fault});
    } else if (answer.lostReusedConnection && m_reusesConnection) {
        // A server may close an idle connection at any time, unaware of a request on its way.
        finish({.status = answer.status, .needsResend = true});
    } else if (brokeOff && !m_mayRepeat) {
        const bool wasClosed =
            answer.status == Status::Dropped || answer.status == Status::NetworkFailed;
        finish({wasClosed ? Status::ClosedEarly : answer.status});
    } else if (brokeOff && !m_route.destination().url.isEmpty()) {
        sendHeadAlone(answer);
    } else {
        actOn(answer, sentWhole);
    }
}

void FileTransfer::actOn(const HttpAnswer &answer, bool sentWhole)
{
    constexpr int kMaxRedirects = 5;
    if (code(answer.status) / 100 == 3) {
        const auto target = redirectTarget(m_request.url(), code(answer.status), answer.location);
        if (!target || ++m_redirects > kMaxRedirects) {
            finish({Status::BadRedirect});
            return;
        }
        m_request.setUrl(*target);
        sendWhole();
    } else if (answer.leavesUploadOpen && m_file) {
        finish({Status::NotStored});
    } else if (isSuccess(answer.status) && !sentWhole) {
        finish({Status::AnsweredEarly});
    } else {
        m_sent = isSuccess(answer.status) ? m_fileSize : m_sent;
        finish({answer.status, answer.retryAfter});
    }
}

void FileTransfer::endExchange()
{
    HttpExchange *exchange = std::exchange(m_exchange, nullptr);
    if (exchange == nullptr)
        return;
    if (FileBody *body = std::exchange(m_body, nullptr))
        body->disconnect(exchange);
    exchange->abort();
    if (!exchange->leavesConnectionClean())
        m_manager = &m_route.managers().renew(*m_manager);
}

void FileTransfer::failSoon(Status status)
{
    QTimer::singleShot(0, this, [this, status] {
        if (m_manager != nullptr)
            finish({status});
    });
}

void FileTransfer::finish(TransferEnd end)
{
    abort();
    end.bytesSent = m_sent;
    emit finished(end);
}

void FileTransfer::abort()
{
    endExchange();
    if (const QNetworkAccessManager *manager = std::exchange(m_manager, nullptr))
        m_route.managers().release(*manager);
}

} // namespace qs
