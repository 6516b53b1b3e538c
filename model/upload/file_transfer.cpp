#include "file_transfer.h"

#include "error_message.h"
#include "http_rules.h"
#include "logging.h"

#include <QUrlQuery>

namespace qs {

namespace {

// A server that has stored a request and then drops its connection looks just like one that had
// closed the connection before. PUT and MKCOL may simply go again. A POST must leave no doubt, so
// it gets a connection of its own. The embedded server says what it has received.
bool isIdempotent(const Destination &destination)
{
    return destination.method != "POST" || destination.url.isEmpty() || destination.isResumable()
           || isSignedForm(destination);
}

/// Whether the server speaks a protocol for resumable uploads, and by that does not have the whole
/// body as a finished file.
bool leavesUploadOpen(const HttpAnswer &answer, const Destination &destination, qint64 bodySize)
{
    if (destination.isResumable())
        return false;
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

/// S3 confirms a form that has `success_action_redirect` by sending the browser there.
bool confirmsForm(const HttpAnswer &answer, const Destination &destination)
{
    const QUrl location = QUrl::fromEncoded(answer.header("Location").value_or(QByteArray()));
    return code(answer.status) == 303
           && valueOfHeader(destination.fields, "success_action_redirect")
           && QUrlQuery(location).hasQueryItem(QStringLiteral("etag"));
}

} // namespace

FileTransfer::FileTransfer(HttpClient &client, const Destination &destination, Target target,
                           QObject *parent)
    : QObject(parent), m_client(client), m_destination(destination), m_target(std::move(target)),
      m_wrapping(m_target.file ? FileBody::Wrapping::of(destination, m_target.file->file)
                               : FileBody::Wrapping()),
      m_fileSize(m_target.file ? m_target.file->size : 0), m_allowed(m_fileSize),
      m_mayRepeat(isIdempotent(destination)), m_reusesConnection(m_mayRepeat)
{}

void FileTransfer::sendWhole()
{
    if (!m_target.file) {
        const bool hasBody = !QByteArrayList{"GET", "HEAD", "DELETE"}.contains(m_target.method);
        send(requestWith(hasBody ? std::make_unique<BodyOfBytes>(m_target.text) : nullptr));
        connect(m_exchange, &HttpExchange::ended, this, &FileTransfer::judge);
        return;
    }
    auto body = std::make_unique<FileBody>(*m_target.file, m_wrapping);
    if (body->fault() != Status::None) {
        QTimer::singleShot(0, this, [this, fault = body->fault()] {
            if (!m_isOver)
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
    OutgoingRequest request{m_target.method, m_target.url, m_target.headers, std::move(body)};
    request.exactTarget = m_target.exactTarget;
    if (!m_wrapping.contentType.isEmpty())
        request.headers.emplace_back("Content-Type", m_wrapping.contentType);
    if (!m_reusesConnection)
        request.connection = isIdempotent(m_destination) ? Connection::New : Connection::UsedOnce;
    return request;
}

void FileTransfer::send(OutgoingRequest request)
{
    m_answerBody.clear();
    m_exchange = &m_client.send(std::move(request));
    connect(m_exchange, &HttpExchange::received, this, &FileTransfer::keepPiece);
    if (!m_destination.url.isEmpty())
        connect(m_exchange, &HttpExchange::sent, this, &FileTransfer::requestSent);
}

void FileTransfer::keepPiece(const QByteArray &piece)
{
    constexpr qsizetype kMaxBodyKept = kMebibyte;
    if (m_answerBody.append(piece).size() > kMaxBodyKept && m_exchange != nullptr)
        m_exchange->endSoon();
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

void FileTransfer::actOn(HttpAnswer answer, bool sentWhole)
{
    if (confirmsForm(answer, m_destination))
        answer.status = Status::Ok;
    const TransferEnd end = withErrorRead(answer);
    const bool succeeded = isSuccess(end.answer.status);
    // S3's signature holds for one host only.
    if (code(answer.status) / 100 == 3 && m_destination.protocol != Protocol::S3) {
        followRedirect(answer);
    } else if (succeeded && m_target.file && leavesUploadOpen(answer, m_destination, bodySize())) {
        fail(Status::NotStored);
    } else if (succeeded && !sentWhole) {
        fail(Status::AnsweredEarly);
    } else {
        m_sent = succeeded ? m_fileSize : m_sent;
        finish(end);
    }
}

void FileTransfer::followRedirect(const HttpAnswer &answer)
{
    constexpr int kMaxRedirects = 5;
    const auto target = redirectTarget(m_target.url, code(answer.status),
                                       answer.header("Location").value_or(QByteArray()));
    if (!target || ++m_redirects > kMaxRedirects) {
        fail(Status::BadRedirect);
        return;
    }
    m_target.url = *target;
    m_target.exactTarget.clear();
    sendWhole();
}

// S3 may say what is wrong only in the body, even of a 200.
TransferEnd FileTransfer::withErrorRead(const HttpAnswer &answer) const
{
    TransferEnd end{
        .answer = answer, .document = S3Document::of(m_answerBody), .url = m_target.url};
    const S3Document &document = end.document;
    const QString error = isHttp(answer.status) ? document.errorCode() : QString();
    end.isTransient = document.isTransientError();
    if (!error.isEmpty() && isSuccess(answer.status))
        end.answer.status = Status::ErrorInSuccess;

    // The client has blanked out only the secrets in the URL and the headers.
    const bool hasMoreSecrets = m_destination.isResumable() || !m_destination.fields.isEmpty();
    if (end.answer.status != answer.status
        || (hasMoreSecrets && !(error.isEmpty() && answer.message.isEmpty()))) {
        const QByteArray said = error.isEmpty() ? m_answerBody : document.errorText().toUtf8();
        end.answer.message = errorMessageOf({code(answer.status), {}, said.left(kMaxErrorBytes)},
                                            m_target.secrets + secretsOfDestination(m_destination));
    }
    if (code(answer.status) == 412 && answer.header("Tus-Resumable")
        && !m_destination.isResumable())
        end.answer.message = Tr::tr("it is a tus server, so upload with tus (--tus)");
    return end;
}

qint64 FileTransfer::bodySize() const
{
    return m_wrapping.head.size() + m_fileSize + m_wrapping.tail.size();
}

void FileTransfer::finish(TransferEnd end)
{
    m_isOver = true;
    end.bytesSent = m_sent;
    emit finished(end);
}

void FileTransfer::giveUpAfter(std::chrono::milliseconds wait)
{
    QTimer::singleShot(wait, this, [this] {
        if (m_isOver)
            return;
        abort();
        fail(Status::Timeout);
    });
}

void FileTransfer::abort()
{
    m_isOver = true;
    m_body = nullptr;
    if (HttpExchange *exchange = std::exchange(m_exchange, nullptr))
        exchange->abort();
}

} // namespace qs
