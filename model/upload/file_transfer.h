#pragma once

#include "file_body.h"
#include "http_client.h"

namespace qs {

/// How a `FileTransfer` ended.
struct TransferEnd
{
    HttpAnswer answer; ///< With the status of the file, which may not be the server's.
    qint64 bytesSent = 0;
    bool needsResend = false; ///< As in `Reply`.
};

/// One attempt to upload one file, or to make one folder, through any redirects. It emits nothing
/// before `start` has returned, nor after `finished` or `abort`.
class FileTransfer final : public QObject
{
    Q_OBJECT

public:
    struct Target
    {
        QUrl url;
        HttpHeaders headers = {};
        std::optional<UploadFile> file = {}; ///< With none, `url` is that of a folder to make.
    };

    FileTransfer(HttpClient &client, const Destination &destination, Target target,
                 QObject *parent);

    /// Before `start`. It then never ends with `needsResend`.
    void useNewConnection() { m_reusesConnection = false; }
    /// Before `start`: the user has asked for retries, and so lets the server see a POST again.
    void allowRepeats() { m_mayRepeat = true; }

    void start() { sendWhole(); }
    /// Lets only the first `bytes` of the file go for now.
    void allow(qint64 bytes);
    void abort();

signals:
    void requestSent();
    /// At most once for each hundredth of the file.
    void progressed(qint64 bytesSent);
    void finished(const qs::TransferEnd &end);

private:
    void sendWhole();
    void sendHeadAlone(const HttpAnswer &loss);
    OutgoingRequest requestWith(std::unique_ptr<Body> body) const;
    void send(OutgoingRequest request);
    void noteProgress(qint64 bodyBytes);
    void judge(const HttpAnswer &answer);
    void actOn(const HttpAnswer &answer, bool sentWhole);
    qint64 bodySize() const;
    void finish(TransferEnd end);
    void fail(Status status) { finish({{status}}); }

    HttpClient &m_client;
    const Destination &m_destination;
    Target m_target;
    FileBody::Wrapping m_wrapping;
    HttpExchange *m_exchange = nullptr;
    FileBody *m_body = nullptr;
    qint64 m_fileSize;
    qint64 m_allowed;
    qint64 m_sent = 0;
    qint64 m_reported = 0;
    int m_redirects = 0;
    bool m_mayRepeat;
    bool m_reusesConnection;
    bool m_isAborted = false;
};

} // namespace qs
