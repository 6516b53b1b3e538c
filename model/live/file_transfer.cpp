#include "file_transfer.h"

#include "http_rules.h"

#include <QSslConfiguration>

namespace qs {
namespace {

constexpr int kMostRedirects = 5;
// The status is all that counts. The rest of an answer is read, within these bounds, only so that
// its connection can be used again.
constexpr qint64 kMostAnswerBytes = qint64{256} * 1024;
constexpr Time kLongestAnswer = std::chrono::seconds(2);

} // namespace

QNetworkRequest FileTransfer::prototype(const Destination &destination)
{
    QNetworkRequest request = plainRequest({});
    request.setAttribute(QNetworkRequest::CookieLoadControlAttribute, QNetworkRequest::Manual);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    request.setRawHeader("Accept-Encoding", "identity"); // Or Qt would inflate the answer.
    request.setRawHeader("User-Agent", "Queuescope");
    if (QFile file(destination.caFile); !destination.caFile.isEmpty()) {
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setCaCertificates(file.open(QFile::ReadOnly) ? QSslCertificate::fromDevice(&file)
                                                         : QList<QSslCertificate>());
        request.setSslConfiguration(tls);
    }
    return request;
}

FileTransfer::FileTransfer(QNetworkAccessManager &manager, Destination destination, UploadFile file,
                           const QNetworkRequest &request)
    : m_manager(manager), m_destination(std::move(destination)), m_file(std::move(file)),
      m_request(request), m_wrapping(FileBody::Wrapping::of(m_destination.field, m_file.name)),
      m_allowed(m_file.size)
{
    m_deadline.setSingleShot(true);
    m_deadline.setTimerType(Qt::PreciseTimer);
    connect(&m_deadline, &QTimer::timeout, this, &FileTransfer::conclude);
}

QNetworkRequest FileTransfer::requestTo(const QUrl &url) const
{
    QNetworkRequest request = m_request;
    request.setUrl(url);
    request.setRawHeader("Content-Type", m_wrapping.contentType);
    request.setHeader(QNetworkRequest::ContentLengthHeader, m_body->size());
    const QUrl given = m_request.url();
    if (!isSameOrigin(given, url))
        return request; // Any of the user's headers may be a secret.

    // Qt would wait to be challenged, and so send the file twice.
    if (!given.userInfo().isEmpty()) {
        const QString login = given.userName() + u':' + given.password();
        request.setRawHeader("Authorization", "Basic " + login.toUtf8().toBase64());
    }
    QSet<QByteArray> named;
    for (const auto &[name, value] : m_destination.headers) {
        const bool isRepeat = named.contains(name.toLower());
        const char *joint = name.toLower() == "cookie" ? "; " : ", ";
        request.setRawHeader(name, isRepeat ? request.rawHeader(name) + joint + value : value);
        named.insert(name.toLower());
    }
    return request;
}

void FileTransfer::sendTo(const QUrl &url)
{
    m_answered = false;
    m_answerBytes = 0;
    m_body = new FileBody(m_file, m_wrapping);
    m_body->setParent(this);
    if (m_body->fault() != Status::None) {
        expireIn(Time());
        return;
    }
    m_body->allow(m_allowed);
    connect(m_body, &FileBody::failed, this, [this] { expireIn(Time()); });
    m_reply = m_destination.method == "PUT" ? m_manager.put(requestTo(url), m_body)
                                            : m_manager.post(requestTo(url), m_body);
    m_body->setParent(m_reply);
    expireIn(m_destination.stallTimeout);
    watchReply();
}

void FileTransfer::watchReply()
{
    m_reply->setReadBufferSize(kMostAnswerBytes);
    connect(m_reply, &QNetworkReply::uploadProgress, this, &FileTransfer::noteProgress);
    connect(m_reply, &QNetworkReply::metaDataChanged, this, &FileTransfer::noteAnswer);
    connect(m_reply, &QNetworkReply::readyRead, this, &FileTransfer::noteAnswer);
    connect(m_reply, &QNetworkReply::sslErrors, this, [this] { m_distrusted = true; });
    connect(m_reply, &QNetworkReply::finished, this, &FileTransfer::conclude);
}

void FileTransfer::allow(qint64 bytes)
{
    m_allowed = bytes;
    if (m_body != nullptr)
        m_body->allow(bytes);
}

void FileTransfer::noteProgress(qint64 bodyBytes)
{
    if (bodyBytes == 0 || m_answered || m_body->fault() != Status::None)
        return;
    expireIn(m_destination.stallTimeout);
    m_sent = std::max(m_sent, m_body->fileBytesIn(bodyBytes));
    if (m_sent > m_reported && (m_sent == m_file.size || m_sent - m_reported > m_file.size / 100)) {
        m_reported = m_sent;
        emit progressed(m_sent);
    }
}

void FileTransfer::noteAnswer()
{
    m_answerBytes += m_reply->skip(m_reply->bytesAvailable());
    if (m_answerBytes >= kMostAnswerBytes)
        expireIn(Time());
    else if (httpStatus() >= 200 && !std::exchange(m_answered, true))
        expireIn(std::min(kLongestAnswer, m_destination.stallTimeout));
}

void FileTransfer::conclude()
{
    if (m_body->fault() != Status::None) {
        finish(m_body->fault());
        return;
    }
    const int status = httpStatus();
    if (status < 200 || status > 999) {
        finish(m_distrusted            ? Status::BadCertificate
               : m_reply->isFinished() ? statusOfError(m_reply->error())
                                       : Status::Stalled);
    } else if (status / 100 == 3) {
        const auto target = redirectTarget(m_reply->url(), status, m_reply->rawHeader("Location"));
        if (!target || ++m_redirects > kMostRedirects) {
            finish(Status::BadRedirect);
            return;
        }
        abort();
        sendTo(*target);
    } else if (status / 100 == 2 && !m_body->wasReadWhole()) {
        finish(Status::AnsweredEarly);
    } else {
        m_sent = status / 100 == 2 ? m_file.size : m_sent;
        finish(static_cast<Status>(status),
               parseRetryAfter(m_reply->rawHeader("Retry-After"), QDateTime::currentDateTimeUtc()));
    }
}

void FileTransfer::finish(Status status, std::optional<Time> retryAfter)
{
    abort();
    emit finished(status, retryAfter, m_sent);
}

void FileTransfer::abort()
{
    m_deadline.stop();
    if (FileBody *body = std::exchange(m_body, nullptr))
        body->disconnect(this);
    if (QNetworkReply *reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
}

void FileTransfer::expireIn(Time wait)
{
    constexpr Time kLongestTimer = std::chrono::days(24);
    m_deadline.start(std::chrono::ceil<std::chrono::milliseconds>(std::min(wait, kLongestTimer)));
}

int FileTransfer::httpStatus() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

} // namespace qs
