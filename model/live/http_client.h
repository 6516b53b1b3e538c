#pragma once

#include "body.h"
#include "lanes.h"
#include "messages.h"
#include "upload.h"

#include <QNetworkRequest>

#include <map>

namespace qs {

class FileTransfer;

/// Carries the scheduler's attempts through `QNetworkAccessManager`: zeros to the embedded server,
/// or the files of an upload to wherever that goes.
class HttpClient final : public QObject
{
    Q_OBJECT

public:
    static constexpr auto kAttemptHeader = "x-queuescope-attempt";

    struct Transfer
    {
        Request request;
        QNetworkAccessManager *lane = nullptr;
        QNetworkReply *reply = nullptr; ///< With `body`, for zeros.
        Body *body = nullptr;
        FileTransfer *file = nullptr; ///< In place of both, for a file.
        qint64 bytesSent = 0;
        bool claimed = false;
    };

    explicit HttpClient(std::shared_ptr<const Upload> upload = {});
    ~HttpClient() override;

    bool sendsFiles() const { return m_upload != nullptr; }
    bool usesEmbeddedServer() const { return !m_upload || m_upload->destination.url.isEmpty(); }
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
    /// Before `replied`, if the attempt ended with some of its file unsent.
    void cutShort(qs::AttemptId id, qint64 bytesUnsent);
    void replied(const qs::Reply &reply);

private:
    QUrl embeddedUrl(AttemptId id) const;
    void sendZeros(const Request &request, bool paced);
    void sendFile(const Request &request, bool paced);
    void noteProgress(AttemptId id, qint64 sent);
    void finish(AttemptId id);

    std::shared_ptr<const Upload> m_upload;
    QNetworkRequest m_fileRequest;
    Lanes m_lanes;
    QUrl m_server;
    std::map<std::uint64_t, Transfer> m_transfers;
};

} // namespace qs
