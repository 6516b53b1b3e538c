#pragma once

#include "relayed_body.h"
#include "upstream.h"

#include <QPointer>

namespace qs {

/// Carries one request to the upstream and its answer back, each as fast as its reader takes it.
/// Deleting it aborts the request. A receiver may delete it, unless that is `pace`.
class Relay final : public QObject
{
public:
    struct Receivers
    {
        /// How fast the upstream is to seem, where 1 is as fast as it is.
        std::function<double()> pace;
        /// The client has had all of the answer, or has been cut off where the upstream was.
        std::function<void(Status, std::optional<Time> retryAfter)> answered;
        /// No answer has come, and the client has been sent nothing. The text is for the user, and
        /// empty if the status says all.
        std::function<void(Status, const QString &)> failed;
        /// We cannot carry it, and the client has been sent nothing.
        std::function<void(const HttpResponse &)> refused;
    };

    Relay(HttpConnection &connection, Upstream &upstream, Receivers receivers);
    ~Relay() override;

    void addToBody(QByteArrayView piece);
    void endBody();
    /// Until then, nothing reaches the upstream.
    void start();
    /// Once the client's connection has room again.
    void passAnswerOn();
    /// Unset until the client has been sent the head of the answer.
    std::optional<Status> statusSent() const;

private:
    void sendIfReady();
    void noteHead(const AnswerHead &head);
    void noteEnd(const HttpAnswer &answer);
    void fail(const HttpAnswer &answer);
    void finish(bool isWhole);
    void refuse(int status, const QString &cause);

    HttpConnection &m_connection;
    Upstream &m_upstream;
    Receivers m_receivers;
    std::unique_ptr<RelayedBody> m_unsentBody;
    QPointer<RelayedBody> m_body;
    QPointer<HttpExchange> m_exchange;
    QElapsedTimer m_sinceSent;
    QTimer m_slowdown;
    AnswerHead m_head;
    std::optional<qint64> m_bytesToCome; ///< Of the answer's body, if it states a length.
    QByteArray m_arrived;
    std::optional<HttpAnswer> m_end;
    bool m_mayStart = false;
    bool m_knowsLength = false;
    bool m_hasSentHead = false;
};

} // namespace qs
