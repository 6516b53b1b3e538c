#include "http_exchange.h"

#include "error_message.h"
#include "http_client.h"
#include "http_rules.h"
#include "sockets.h"

#include <QSslConfiguration>

namespace qs {

namespace {

// Where only the status counts, the rest of an answer is read within these bounds, so that its
// connection can be used again.
constexpr qint64 kMaxAnswerBytes = qint64{256} * 1024;
constexpr Time kMaxAnswerTime = std::chrono::seconds(2);
// Qt keeps a "100 Continue" to itself, so only silence says that a server accepts a head.
constexpr Time kWaitForRefusal = std::chrono::seconds(2);
// Qt begins to connect or to send within a millisecond, unless the machine is very busy.
constexpr std::chrono::milliseconds kWaitForQt{100};
constexpr std::chrono::milliseconds kLongSilence{250};
// A property of a manager, since only the first request on a connection sees the handshake.
constexpr auto kUsesHttp2 = "usesHttp2";

/// Qt has an error for every status from 400 up too. Those of the connection are below 100.
bool breaksAnswer(QNetworkReply::NetworkError error)
{
    return (error != QNetworkReply::NoError && error <= QNetworkReply::UnknownNetworkError)
           || error == QNetworkReply::ProtocolFailure;
}

// Windows' TLS objects to a self-signed certificate that is no authority, even one that is trusted.
bool objectOnlyToTrustedCertificates(const QList<QSslError> &errors, const QNetworkRequest &request)
{
    const QList<QSslCertificate> trusted = request.sslConfiguration().caCertificates();
    return std::ranges::all_of(errors, [&](const QSslError &error) {
        return error.error() == QSslError::SelfSignedCertificate
               && trusted.contains(error.certificate());
    });
}

} // namespace

HttpExchange::HttpExchange(HttpClient &client, QNetworkAccessManager &manager)
    : QObject(&client), m_client(client), m_manager(&manager),
      m_stallTimeout(client.m_options.stallTimeout.value_or(kNever))
{
    m_deadline.setSingleShot(true);
    m_deadline.setTimerType(Qt::PreciseTimer);
    connect(&m_deadline, &QTimer::timeout, this, &HttpExchange::expire);
    connect(&m_silence, &QTimer::timeout, this, &HttpExchange::endIfConnectionIsGone);
}

void HttpExchange::start(const QNetworkRequest &qtRequest, OutgoingRequest request)
{
    m_isHeadAlone = request.sendsHeadAlone;
    m_body = m_isHeadAlone ? nullptr : request.body.release();
    // As a custom method, HEAD would wait for a body.
    m_reply = request.method == "HEAD"
                  ? m_manager->head(qtRequest)
                  : m_manager->sendCustomRequest(qtRequest, request.method, m_body);
    if (m_body != nullptr) {
        m_body->setParent(m_reply);
        m_body->setRewindable(false);
        connect(m_reply, &QNetworkReply::uploadProgress, this, &HttpExchange::noteProgress);
    }
    // Qt begins a request with a body only from the event loop, and forgets a size set before that.
    QMetaObject::invokeMethod(
        m_reply, [reply = m_reply] { reply->setReadBufferSize(kMaxAnswerBytes); },
        Qt::QueuedConnection);
    connect(m_reply, &QNetworkReply::socketStartedConnecting, this,
            [this] { m_hasConnected = true; });
    connect(m_reply, &QNetworkReply::encrypted, this, &HttpExchange::noteEncrypted);
    connect(m_reply, &QNetworkReply::sslErrors, this, [this](const QList<QSslError> &errors) {
        if (objectOnlyToTrustedCertificates(errors, m_reply->request()))
            m_reply->ignoreSslErrors(errors);
        else
            m_distrustsServer = true;
    });
    connect(m_reply, &QNetworkReply::requestSent, this, &HttpExchange::noteRequestSent);
    connect(m_reply, &QNetworkReply::metaDataChanged, this, &HttpExchange::readAnswer);
    connect(m_reply, &QNetworkReply::readyRead, this, &HttpExchange::readAnswer);
    connect(m_reply, &QNetworkReply::finished, this, &HttpExchange::readToEnd);
    m_sinceStart.start();
    m_sinceProgress.start();
    expireIn(m_stallTimeout);
    if (usesHttp2())
        QTimer::singleShot(kWaitForQt, this, &HttpExchange::giveUpIfStuck);
}

// If Qt gets a request just as the server closes an HTTP/2 connection, which nginx does after every
// thousand requests, it may never send anything through that manager again.
void HttpExchange::giveUpIfStuck()
{
    if (m_reply == nullptr || m_hasConnected || m_sendsCounted > 0)
        return;
    close(false);
    emit ended({.status = Status::Dropped, .lostReusedConnection = true});
}

void HttpExchange::failSoon(OutgoingRequest request, Status status)
{
    if (request.body)
        request.body.release()->setParent(this);
    QTimer::singleShot(0, this, [this, status] {
        if (m_manager == nullptr)
            return;
        close(true);
        emit ended({status});
    });
}

void HttpExchange::noteRequestSent()
{
    countSends(++m_sendsReported);
    if (!m_isHeadAlone)
        return;
    m_isEnding = true;
    expireIn(m_sendsReported > 1 ? Time() : std::min(kWaitForRefusal, m_stallTimeout));
}

// Qt's own report of the first can come after the end, or not at all. Progress and an answer are
// proof of it too.
void HttpExchange::countSends(int sends)
{
    for (; m_sendsCounted < sends; ++m_sendsCounted) {
        ++m_client.m_requestsSent;
        m_client.m_hasNewConnection = m_client.m_hasNewConnection || m_hasConnected;
        emit sent();
    }
}

void HttpExchange::noteProgress(qint64 bodyBytes, qint64 bodySize)
{
    if (bodyBytes == 0 || m_isEnding)
        return;
    countSends(1);
    if (!std::exchange(m_hasBegunSending, true) && bodyBytes < bodySize)
        m_client.disableNagleSoon();
    m_sinceProgress.start();
    expireIn(m_stallTimeout);
    emit progressed(bodyBytes);
}

// Even a small request is written in pieces here: as frames, or as TLS records.
void HttpExchange::noteEncrypted()
{
    m_client.m_hasNewConnection = true;
    m_client.disableNagleSoon();
    if (m_reply->sslConfiguration().nextNegotiatedProtocol()
        == QSslConfiguration::ALPNProtocolHTTP2)
        m_manager->setProperty(kUsesHttp2, true);
}

void HttpExchange::setPaused(bool paused)
{
    if (std::exchange(m_isPaused, paused) && !paused)
        QMetaObject::invokeMethod(this, &HttpExchange::readAnswer, Qt::QueuedConnection);
}

void HttpExchange::readAnswer()
{
    if (m_reply == nullptr || (m_isPaused && !m_reply->isFinished()))
        return;
    const int status = httpStatus();
    const QByteArray piece = m_reply->readAll();
    m_answerBytes += piece.size();
    m_hasLostConnection = false;
    if (status >= 400)
        m_startOfError += piece.left(kMaxErrorBytes - m_startOfError.size());
    // Qt rewinds the body for these even when it does not follow them, and would close if it
    // failed.
    if (m_body != nullptr && (status == 307 || status == 308))
        m_body->setRewindable(true);

    if (m_client.m_options.readsWholeAnswers) {
        if (!m_isEnding)
            expireIn(m_stallTimeout);
    } else if (m_answerBytes >= kMaxAnswerBytes) {
        endSoon();
    } else if (status >= 200 && !std::exchange(m_isEnding, true)) {
        expireIn(std::min(kMaxAnswerTime, m_stallTimeout));
    }
    if (m_answerBytes >= kMaxAnswerBytes && m_reply->hasRawHeader("Transfer-Encoding")
        && m_reply->url().scheme() == u"http"
        && m_manager->proxy().type() == QNetworkProxy::NoProxy)
        m_silence.start(kLongSilence);
    if (status >= 200 && !m_sinceAnswerBegan.isValid()) {
        m_sinceAnswerBegan.start();
        emit answerBegan({status, reasonPhrase(), m_reply->rawHeaderPairs()});
    }
    if (!piece.isEmpty() && m_reply != nullptr)
        emit received(piece);
}

// If Qt's buffer fills at the end of a chunk, and the server closes just there, Qt closes its
// socket and tells nobody. The system shows that, since a socket is known by when it sent its
// request.
void HttpExchange::endIfConnectionIsGone()
{
    using std::chrono::milliseconds;
    constexpr milliseconds kSlack(50);
    const milliseconds least(m_hasBegunSending ? 0 : m_sinceAnswerBegan.elapsed());
    const milliseconds most(m_sinceStart.elapsed());
    if (m_isPaused
        || platform::mayHaveConnection(portOf(m_reply->url()), m_answerBytes, least - kSlack,
                                       most + kSlack))
        return;
    // A whole answer may be on its way from Qt's thread, so it takes a second look.
    if (std::exchange(m_hasLostConnection, true))
        conclude();
}

void HttpExchange::readToEnd()
{
    if (m_isPaused)
        readAnswer();
    if (m_reply != nullptr)
        conclude();
}

void HttpExchange::endSoon()
{
    m_isEnding = true;
    if (m_reply != nullptr)
        expireIn(Time());
}

// Bytes that Qt has handed over may still be leaving. The watch cuts the connection once they stop,
// but takes the replies to HTTP/2's pings for progress.
void HttpExchange::expire()
{
    const SocketWatch *watch = m_client.m_watch.get();
    const bool isOverdue =
        usesHttp2() && sinceProgress() / SocketHistory::kMaxTimeoutsAllowed > m_stallTimeout;
    if (!m_isEnding && m_hasBegunSending && watch != nullptr && watch->seesLiveConnection()
        && !isOverdue)
        expireIn(watch->interval());
    else
        conclude();
}

// In HTTP/1.1 Qt takes 102 and 103 for final, and would give the real answer to the connection's
// next request.
void HttpExchange::conclude()
{
    const int status = httpStatus();
    const bool isWhole = m_reply->isFinished() && m_reply->error() == QNetworkReply::NoError;
    const bool isCutSuccess = status / 100 == 2 && m_client.m_options.readsWholeAnswers && !isWhole;
    const bool isFinal = status >= 200 && status <= 999;
    HttpAnswer answer;
    if (isFinal && !isCutSuccess) {
        answer = serversAnswer();
    } else {
        answer.status = status != 0 && !isFinal ? Status::Unconfirmed : causeOfNoAnswer();
        answer.lostReusedConnection =
            !m_hasConnected && status == 0
            && (answer.status == Status::Dropped || answer.status == Status::NetworkFailed);
    }
    answer.isCutShort = isFinal && (!m_reply->isFinished() || breaksAnswer(m_reply->error()));
    answer.hasBegunSending = m_hasBegunSending;
    answer.openedConnection = m_hasConnected;
    if (status != 0 || answer.status == Status::Dropped)
        countSends(1);
    answer.wasSent = m_sendsCounted > 0;
    // After a head alone, the server would take the next request for the body.
    close(isHttp(answer.status) && m_reply->isFinished() && !m_isHeadAlone);
    emit ended(answer);
}

// By the HTTP status and not by Qt's error code, which is the same for 413 and 429.
HttpAnswer HttpExchange::serversAnswer() const
{
    const bool isHttp2 = m_reply->attribute(QNetworkRequest::Http2WasUsedAttribute).toBool();
    HttpAnswer answer{
        static_cast<Status>(httpStatus()), isHttp2 ? HttpVersion::Http2 : HttpVersion::Http1,
        m_reply->rawHeaderPairs(),
        parseRetryAfter(m_reply->rawHeader("Retry-After"), QDateTime::currentDateTimeUtc())};
    if (!m_startOfError.isEmpty()) {
        answer.message = errorMessageOf(
            {httpStatus(), QString::fromUtf8(reasonPhrase()), m_startOfError}, m_client.m_secrets);
    }
    return answer;
}

Status HttpExchange::causeOfNoAnswer() const
{
    if (m_distrustsServer)
        return Status::BadCertificate;
    const auto wasCut = [watch = m_client.m_watch.get()](Status why) {
        return watch != nullptr && watch->hasJustCut(why);
    };
    if (m_hasLostConnection)
        return Status::Dropped;
    if (!m_reply->isFinished()
        || (sinceProgress() >= m_stallTimeout / 2 && wasCut(Status::Stalled)))
        return Status::Stalled;
    const Status cause = statusOfError(m_reply->error());
    if ((cause == Status::Dropped || cause == Status::NetworkFailed) && wasCut(Status::Unconfirmed))
        return Status::Unconfirmed;
    // The server has reset the stream.
    if (cause == Status::NetworkFailed && usesHttp2() && m_sendsCounted > 0)
        return Status::Dropped;
    const bool isUnreached =
        cause == Status::Refused || cause == Status::UnknownHost || cause == Status::NetworkFailed;
    const bool isProxied = m_manager->proxy().type() != QNetworkProxy::NoProxy;
    // A refusal can come before Qt reports that it is connecting.
    const bool isNew = m_hasConnected || cause == Status::Refused;
    return isUnreached && isProxied && isNew && !m_hasBegunSending ? Status::ProxyFailed : cause;
}

void HttpExchange::abort()
{
    if (m_manager != nullptr)
        close(false);
}

// A connection that is not known to be clean could give its next request this one's answer.
void HttpExchange::close(bool keepsConnection)
{
    m_deadline.stop();
    m_silence.stop();
    if (QNetworkReply *reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this); // Its abort would emit `finished` at once.
        reply->abort();
        reply->deleteLater();
    }
    ManagerPool &managers = m_client.m_managers;
    const QNetworkAccessManager &manager = *std::exchange(m_manager, nullptr);
    managers.release(
        keepsConnection || m_client.m_options.sharesManagers ? manager : managers.renew(manager));
    deleteLater();
}

void HttpExchange::expireIn(Time wait)
{
    constexpr Time kMaxTimer = std::chrono::days(24);
    if (wait != kNever)
        m_deadline.start(std::chrono::ceil<std::chrono::milliseconds>(std::min(wait, kMaxTimer)));
}

bool HttpExchange::usesHttp2() const
{
    return m_manager->property(kUsesHttp2).toBool();
}

QByteArray HttpExchange::reasonPhrase() const
{
    return m_reply->attribute(QNetworkRequest::HttpReasonPhraseAttribute).toByteArray();
}

int HttpExchange::httpStatus() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

} // namespace qs
