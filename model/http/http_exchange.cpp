#include "http_exchange.h"

#include "http_rules.h"
#include "socket_watch.h"

#include <QNetworkProxy>

namespace qs {

namespace {

// The status is all that counts. The rest of an answer is read, within these bounds, only so that
// its connection can be used again.
constexpr qint64 kMaxAnswerBytes = qint64{256} * 1024;
constexpr Time kLongestAnswer = std::chrono::seconds(2);
// Qt keeps a "100 Continue" to itself, so only silence says that a server accepts a head.
constexpr Time kWaitForRefusal = std::chrono::seconds(2);

} // namespace

HttpExchange::HttpExchange(Time stallTimeout, const SocketWatch *watch, QObject *parent)
    : QObject(parent), m_stallTimeout(stallTimeout), m_watch(watch)
{
    m_deadline.setSingleShot(true);
    m_deadline.setTimerType(Qt::PreciseTimer);
    connect(&m_deadline, &QTimer::timeout, this, &HttpExchange::expire);
}

void HttpExchange::send(QNetworkAccessManager &manager, const QNetworkRequest &request,
                        const QByteArray &method, Body *body)
{
    m_body = body;
    m_reply = manager.sendCustomRequest(request, method, body);
    if (body != nullptr) {
        body->setParent(m_reply);
        body->setRewindable(false);
        connect(m_reply, &QNetworkReply::uploadProgress, this, &HttpExchange::noteProgress);
        connect(m_reply, &QNetworkReply::requestSent, this, &HttpExchange::noteSent);
    } else {
        connect(m_reply, &QNetworkReply::requestSent, this, &HttpExchange::noteHeadSent);
    }
    m_reply->setReadBufferSize(kMaxAnswerBytes);
    connect(m_reply, &QNetworkReply::socketStartedConnecting, this, [this] { m_connected = true; });
    connect(m_reply, &QNetworkReply::metaDataChanged, this, &HttpExchange::noteAnswer);
    connect(m_reply, &QNetworkReply::readyRead, this, &HttpExchange::noteAnswer);
    connect(m_reply, &QNetworkReply::sslErrors, this, [this] { m_distrusted = true; });
    connect(m_reply, &QNetworkReply::finished, this, &HttpExchange::conclude);
    m_sinceProgress.start();
    expireIn(m_stallTimeout);
}

// Whichever sign of it comes first: Qt's own can come after the end, or not at all.
void HttpExchange::noteSent()
{
    if (!std::exchange(m_hasLeft, true))
        emit sent();
}

void HttpExchange::noteProgress(qint64 bodyBytes)
{
    if (bodyBytes == 0 || m_ending)
        return;
    noteSent();
    m_begun = true;
    m_sinceProgress.start();
    expireIn(m_stallTimeout);
    emit progressed(bodyBytes);
}

// With no body to refuse a rewind, Qt sends the head again if the server drops the connection.
void HttpExchange::noteHeadSent()
{
    m_hasLeft = true;
    emit sent();
    const bool isRepeat = std::exchange(m_ending, true);
    expireIn(isRepeat ? Time() : std::min(kWaitForRefusal, m_stallTimeout));
}

void HttpExchange::noteAnswer()
{
    m_answerBytes += m_reply->skip(m_reply->bytesAvailable());
    // Qt rewinds the body for these even when it does not follow them, and would close if it
    // failed.
    if (m_body != nullptr && (httpStatus() == 307 || httpStatus() == 308))
        m_body->setRewindable(true);
    if (m_answerBytes >= kMaxAnswerBytes)
        endSoon();
    else if (httpStatus() >= 200 && !std::exchange(m_ending, true))
        expireIn(std::min(kLongestAnswer, m_stallTimeout));
}

void HttpExchange::endSoon()
{
    m_ending = true;
    expireIn(Time());
}

// Bytes that Qt has handed over may still be leaving. The watch cuts the connection once they stop.
void HttpExchange::expire()
{
    if (!m_ending && m_begun && m_watch != nullptr && m_watch->seesLiveConnection())
        expireIn(m_watch->interval());
    else
        conclude();
}

// Qt takes 102 and 103 for final, and would give the real answer to the connection's next request.
void HttpExchange::conclude()
{
    const int status = httpStatus();
    const bool isFinal = status >= 200 && status <= 999;
    HttpAnswer answer;
    if (isFinal) {
        answer = {
            static_cast<Status>(status), m_reply->rawHeader("Location"),
            parseRetryAfter(m_reply->rawHeader("Retry-After"), QDateTime::currentDateTimeUtc())};
        answer.leavesUploadOpen = isSuccess(answer.status) && leavesUploadOpen(*m_reply);
    } else {
        answer.status = status != 0 ? Status::Unconfirmed : causeOfNoAnswer();
        answer.lostReusedConnection =
            !m_connected
            && (answer.status == Status::Dropped || answer.status == Status::NetworkFailed);
    }
    if (status != 0 || answer.status == Status::Dropped)
        noteSent();
    // After a head alone, the server would take the next request for the body.
    m_clean = isFinal && m_reply->isFinished() && m_body != nullptr;
    abort();
    emit ended(answer);
}

Status HttpExchange::causeOfNoAnswer() const
{
    if (m_distrusted)
        return Status::BadCertificate;
    const auto wasCut = [this](Status why) {
        return m_watch != nullptr && m_watch->hasJustCut(why);
    };
    const bool isQuiet = std::chrono::milliseconds(m_sinceProgress.elapsed()) >= m_stallTimeout / 2;
    if (!m_reply->isFinished() || (isQuiet && wasCut(Status::Stalled)))
        return Status::Stalled;
    const Status cause = statusOfError(m_reply->error());
    if ((cause == Status::Dropped || cause == Status::NetworkFailed) && wasCut(Status::Unconfirmed))
        return Status::Unconfirmed;
    const bool isUnreached =
        cause == Status::Refused || cause == Status::UnknownHost || cause == Status::NetworkFailed;
    const bool isProxied = m_reply->manager()->proxy().type() != QNetworkProxy::NoProxy;
    return isUnreached && isProxied && m_connected && !m_begun ? Status::ProxyFailed : cause;
}

void HttpExchange::abort()
{
    m_deadline.stop();
    if (QNetworkReply *reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
}

void HttpExchange::expireIn(Time wait)
{
    constexpr Time kLongestTimer = std::chrono::days(24);
    m_deadline.start(std::chrono::ceil<std::chrono::milliseconds>(std::min(wait, kLongestTimer)));
}

int HttpExchange::httpStatus() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

} // namespace qs
