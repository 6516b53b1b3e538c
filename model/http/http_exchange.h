#pragma once

#include "body.h"
#include "http_answer.h"

#include <QElapsedTimer>
#include <QNetworkReply>
#include <QTimer>

#include <memory>

namespace qs {

class HttpClient;

struct OutgoingRequest
{
    enum class Connection : std::uint8_t {
        Any,
        New,
        UsedOnce, ///< New, and closed after the answer.
    };

    QByteArray method;
    QUrl url;
    /// The endpoint's own headers go on top of these, if `url` has its origin.
    HttpHeaders headers = {};
    /// It is streamed, and never sent twice. Without one, Qt sends the request up to twice more if
    /// the connection closes before an answer.
    std::unique_ptr<Body> body = {};
    Connection connection = Connection::Any;
    /// A connection that has been idle for longer is replaced, since the server may be closing it.
    Time maxIdleTime = kNever;
    /// Announces the body but leaves it out, and waits briefly for a refusal.
    bool sendsHeadAlone = false;
    /// The path and query of `url`, to be sent byte for byte, with each repeated header on a line
    /// of its own. Not for HEAD, nor for HTTP/2.
    QByteArray exactTarget = {};
};

/// One request of an `HttpClient`, and its answer. It emits nothing before `send` has returned, nor
/// after `ended` or `abort`. The request's body lives until the event loop runs after that.
class HttpExchange final : public QObject
{
    Q_OBJECT

public:
    /// Ends with what is known by the time that the event loop runs.
    void endSoon();
    void abort();
    /// Holds back the rest of the answer's body, and so in the end the server.
    void setPaused(bool paused);

signals:
    /// Each time that the request leaves, or its head does.
    void sent();
    void progressed(qint64 bodyBytes);
    void answerBegan(const qs::AnswerHead &head);
    /// The next piece of the answer's body.
    void received(const QByteArray &piece);
    void ended(const qs::HttpAnswer &answer);

private:
    friend class HttpClient;

    HttpExchange(HttpClient &client, QNetworkAccessManager &manager);

    void start(const QNetworkRequest &qtRequest, OutgoingRequest request);
    void failSoon(OutgoingRequest request, Status status);
    void giveUpIfStuck();
    void noteRequestSent();
    void countSends(int sends);
    void noteProgress(qint64 bodyBytes, qint64 bodySize);
    void noteEncrypted();
    void readAnswer();
    void endIfConnectionIsGone();
    void readToEnd();
    void expire();
    void conclude();
    HttpAnswer serversAnswer() const;
    Status causeOfNoAnswer() const;
    void close(bool keepsConnection);
    void expireIn(Time wait);
    Time sinceProgress() const { return std::chrono::milliseconds(m_sinceProgress.elapsed()); }
    bool usesHttp2() const;
    int httpStatus() const;
    QByteArray reasonPhrase() const;

    HttpClient &m_client;
    QNetworkAccessManager *m_manager; ///< Null once it has ended.
    QNetworkReply *m_reply = nullptr;
    Body *m_body = nullptr;
    Time m_stallTimeout;
    QTimer m_deadline;
    QTimer m_silence;
    QElapsedTimer m_sinceStart;
    QElapsedTimer m_sinceAnswerBegan; ///< Invalid until it has.
    QElapsedTimer m_sinceProgress;
    QByteArray m_startOfError;
    qint64 m_answerBytes = 0;
    int m_sendsReported = 0; ///< By Qt.
    int m_sendsCounted = 0;
    bool m_isHeadAlone = false;
    bool m_hasConnected = false; ///< It opened a connection, and so reused none.
    bool m_hasBegunSending = false;
    bool m_hasLostConnection = false; ///< Though Qt has not said so.
    bool m_isPaused = false;
    bool m_isEnding = false; ///< The deadline is final.
    bool m_distrustsServer = false;
};

} // namespace qs
