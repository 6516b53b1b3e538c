#pragma once

#include "body.h"
#include "status.h"
#include "timebase.h"

#include <QElapsedTimer>
#include <QNetworkReply>
#include <QTimer>

#include <optional>

namespace qs {

class SocketWatch;

/// How one request ended.
struct HttpAnswer
{
    Status status = Status::None; ///< The server's final status, or why there is none.
    QByteArray location = {};
    std::optional<Time> retryAfter = {};
    /// A connection that had served an earlier request died, and no answer came.
    bool lostReusedConnection = false;
    /// A success that only began a resumable upload; see `leavesUploadOpen`.
    bool leavesUploadOpen = false;
};

/// One request and its answer, on a manager that carries no other. Qt cannot send the body twice.
/// It emits nothing before `send` has returned, nor after `ended` or `abort`.
class HttpExchange final : public QObject
{
    Q_OBJECT

public:
    /// Without a `watch`, only what Qt reports counts as progress.
    HttpExchange(Time stallTimeout, const SocketWatch *watch, QObject *parent);

    /// Takes `body`, which lives until the event loop runs after `abort`. With none, it sends the
    /// head alone and waits only briefly.
    void send(QNetworkAccessManager &manager, const QNetworkRequest &request,
              const QByteArray &method, Body *body);
    /// Ends with what is known by the time that the event loop runs.
    void endSoon();
    void abort();

    bool hasBegunSending() const { return m_begun; }
    /// Whether the next request on the connection is sure to get its own answer.
    bool leavesConnectionClean() const { return m_clean; }

signals:
    /// The request has left, or its head has.
    void sent();
    void progressed(qint64 bodyBytes);
    void ended(const qs::HttpAnswer &answer);

private:
    void noteProgress(qint64 bodyBytes);
    void noteSent();
    void noteHeadSent();
    void noteAnswer();
    void expire();
    void conclude();
    Status causeOfNoAnswer() const;
    void expireIn(Time wait);
    int httpStatus() const;

    Time m_stallTimeout;
    const SocketWatch *m_watch;
    QNetworkReply *m_reply = nullptr;
    Body *m_body = nullptr;
    QTimer m_deadline;
    QElapsedTimer m_sinceProgress;
    qint64 m_answerBytes = 0;
    bool m_connected = false; ///< It opened a connection, and so reused none.
    bool m_hasLeft = false;
    bool m_begun = false;
    bool m_ending = false; ///< The deadline is final.
    bool m_distrusted = false;
    bool m_clean = false;
};

} // namespace qs
