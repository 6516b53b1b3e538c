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

/// Whether the server speaks a protocol for resumable uploads, and by that does not have the whole
/// body as a finished file.
bool leavesUploadOpen(const HttpAnswer &answer, const Destination &destination, qint64 bodySize)
{
    const bool isTus =
        answer.header("Tus-Resumable")
        || (destination.countOfHeader("Tus-Resumable") > 0 && answer.header("Location"));
    if (isTus) {
        // Only "creation with upload" takes a body, and then says how much of it the server has.
        return valueOfHeader(destination.headers, "Upload-Length") != QByteArray::number(bodySize)
               || answer.header("Upload-Offset").value_or("0").toLongLong() != bodySize;
    }
    // The IETF's draft, and Google's protocol.
    return answer.header("Upload-Complete") == "?0"
           || answer.header("X-Goog-Upload-Status") == "active";
}

} // namespace

FileTransfer::FileTransfer(HttpClient &client, const Destination &destination, Target target,
                           QObject *parent)
    : QObject(parent), m_client(client), m_destination(destination), m_target(std::move(target)),
      m_wrapping(m_target.file ? FileBody::Wrapping::of(destination, *m_target.file)
                               : FileBody::Wrapping()),
      m_fileSize(m_target.file ? m_target.file->size : 0), m_allowed(m_fileSize),
      m_mayRepeat(isIdempotent(destination)), m_reusesConnection(m_mayRepeat)
{}

void FileTransfer::sendWhole()
{
    if (!m_target.file) {
        send(requestWith(std::make_unique<Body>(0)));
        connect(m_exchange, &HttpExchange::ended, this, &FileTransfer::judge);
        return;
    }
    auto body = std::make_unique<FileBody>(*m_target.file, m_wrapping);
    if (body->fault() != Status::None) {
        QTimer::singleShot(0, this, [this, fault = body->fault()] {
            if (!m_isAborted)
                fail(fault);
        });
        return;
    }
    body->allow(m_allowed);
    m_body = body.get();
    send(requestWith(std::move(body)));
    connect(m_exchange, &HttpExchange::ended, this, &FileTransfer::judge);
    connect(m_exchange, &HttpExchange::progressed, this, &FileTransfer::noteProgress);
    connect(m_body, &FileBody::failed, m_exchange, &HttpExchange::endSoon);
}

// Qt reads no answer while it is still sending, so a server that refuses the head and closes looks
// like a broken network. Asked with the head alone, it says why.
void FileTransfer::sendHeadAlone(const HttpAnswer &loss)
{
    qCDebug(logUpload) << "asking with the head alone, after" << name(loss.status).c_str();
    OutgoingRequest request = requestWith(std::make_unique<Body>(bodySize()));
    request.sendsHeadAlone = true;
    request.connection = std::max(request.connection, OutgoingRequest::Connection::New);
    send(std::move(request));
    connect(m_exchange, &HttpExchange::ended, this, [this, loss](HttpAnswer answer) {
        m_exchange = nullptr;
        constexpr int kExpectationFailed = 417; // It is about this question, not about the file.
        const bool tells = isHttp(answer.status) && code(answer.status) != kExpectationFailed;
        answer.version = HttpVersion::Unknown; // The question has its own.
        actOn(tells ? answer : loss, false);
    });
}

OutgoingRequest FileTransfer::requestWith(std::unique_ptr<Body> body) const
{
    using Connection = OutgoingRequest::Connection;
    OutgoingRequest request{m_target.file ? m_destination.method : "MKCOL", m_target.url,
                            m_target.headers, std::move(body)};
    if (!m_wrapping.contentType.isEmpty())
        request.headers.emplace_back("Content-Type", m_wrapping.contentType);
    if (!m_reusesConnection)
        request.connection = isIdempotent(m_destination) ? Connection::New : Connection::UsedOnce;
    return request;
}

void FileTransfer::send(OutgoingRequest request)
{
    m_exchange = &m_client.send(std::move(request));
    if (!m_destination.url.isEmpty())
        connect(m_exchange, &HttpExchange::sent, this, &FileTransfer::requestSent);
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
    m_exchange = nullptr;
    const FileBody *body = std::exchange(m_body, nullptr);
    const Status fault = body != nullptr ? body->fault() : Status::None;
    const bool sentWhole = body == nullptr || body->wasReadWhole();
    const bool brokeOff = !sentWhole && answer.hasBegunSending && !isHttp(answer.status);
    if (fault != Status::None) {
        fail(fault);
    } else if (answer.lostReusedConnection && m_reusesConnection) {
        // A server may close an idle connection at any time, unaware of a request on its way.
        finish({.answer = answer, .needsResend = true});
    } else if (brokeOff && !m_mayRepeat) {
        const bool wasClosed =
            answer.status == Status::Dropped || answer.status == Status::NetworkFailed;
        fail(wasClosed ? Status::ClosedEarly : answer.status);
    } else if (brokeOff && !m_destination.url.isEmpty()) {
        sendHeadAlone(answer);
    } else {
        actOn(answer, sentWhole);
    }
}

void FileTransfer::actOn(const HttpAnswer &answer, bool sentWhole)
{
    constexpr int kMaxRedirects = 5;
    const bool succeeded = isSuccess(answer.status);
    if (code(answer.status) / 100 == 3) {
        const auto target = redirectTarget(m_target.url, code(answer.status),
                                           answer.header("Location").value_or(QByteArray()));
        if (!target || ++m_redirects > kMaxRedirects) {
            fail(Status::BadRedirect);
            return;
        }
        m_target.url = *target;
        sendWhole();
    } else if (succeeded && m_target.file && leavesUploadOpen(answer, m_destination, bodySize())) {
        fail(Status::NotStored);
    } else if (succeeded && !sentWhole) {
        fail(Status::AnsweredEarly);
    } else {
        m_sent = succeeded ? m_fileSize : m_sent;
        finish({answer});
    }
}

qint64 FileTransfer::bodySize() const
{
    return m_wrapping.head.size() + m_fileSize + m_wrapping.tail.size();
}

void FileTransfer::finish(TransferEnd end)
{
    end.bytesSent = m_sent;
    emit finished(end);
}

void FileTransfer::abort()
{
    m_isAborted = true;
    m_body = nullptr;
    if (HttpExchange *exchange = std::exchange(m_exchange, nullptr))
        exchange->abort();
}

} // namespace qs
