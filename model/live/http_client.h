#pragma once

#include "body.h"
#include "lanes.h"
#include "messages.h"

#include <QUrl>

#include <map>

namespace qs {

/// Carries the scheduler's attempts to the embedded server through `QNetworkAccessManager`.
class HttpClient final : public QObject
{
    Q_OBJECT

public:
    static constexpr auto kAttemptHeader = "x-queuescope-attempt";

    struct Transfer
    {
        Request request;
        QNetworkReply *reply = nullptr;
        Body *body = nullptr;
        qint64 bytesSent = 0;
        bool claimed = false;
    };

    ~HttpClient() override;

    int capacity() const { return m_lanes.capacity(); }
    const std::map<std::uint64_t, Transfer> &transfers() const { return m_transfers; }

    /// Opens so many connections, and then emits `ready`, so that no attempt pays for that.
    void connectTo(const QUrl &server, int connections);
    /// With `paced`, the body is held back until `allow` lets it go.
    void send(const Request &request, bool paced);
    void allow(AttemptId id, qint64 bytes);
    void abort(AttemptId id);

    /// The request that carried this value in `kAttemptHeader`, but only once: Qt resends a request
    /// by itself when the server closes without an answer, and that is no new attempt.
    std::optional<Request> claim(const QByteArray &header);

signals:
    void ready();
    void progressed(qs::AttemptId id, qint64 bytesSent, qint64 bytesInAll);
    void replied(const qs::Reply &reply);

private:
    void finish(AttemptId id);

    Lanes m_lanes;
    QUrl m_server;
    std::map<std::uint64_t, Transfer> m_transfers;
};

} // namespace qs
