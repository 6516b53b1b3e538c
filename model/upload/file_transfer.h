#pragma once

#include "file_body.h"
#include "http_client.h"
#include "s3_document.h"

namespace qs {

/// How a `FileTransfer` ended.
struct TransferEnd
{
    HttpAnswer answer; ///< With the status of the file, which may not be the server's.
    qint64 bytesSent = 0;
    // As in `Reply`.
    bool needsResend = false;
    bool isTransient = false;

    S3Document document = {}; ///< In the answer's body.
    QUrl url = {};            ///< That answered, after any redirects.
};

/// One request of an upload, through any redirects: a file, a part, or a step such as MKCOL. It
/// emits nothing before `start` has returned, nor after `finished` or `abort`.
class FileTransfer final : public QObject
{
    Q_OBJECT

public:
    struct Target
    {
        QByteArray method;
        QUrl url;
        HttpHeaders headers = {};
        std::optional<FileSlice> file = {};
        QByteArray text = {};        ///< The body, if there is no file.
        QByteArray exactTarget = {}; ///< As in `OutgoingRequest`.
        QStringList secrets = {};    ///< Beyond those of the destination.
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
    /// It ends as `Timeout` unless it has ended by then.
    void giveUpAfter(std::chrono::milliseconds wait);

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
    void keepPiece(const QByteArray &piece);
    void actOn(HttpAnswer answer, bool sentWhole);
    void followRedirect(const HttpAnswer &answer);
    TransferEnd withErrorRead(const HttpAnswer &answer) const;
    qint64 bodySize() const;
    void finish(TransferEnd end);
    void fail(Status status) { finish({{status}}); }

    HttpClient &m_client;
    const Destination &m_destination;
    Target m_target;
    FileBody::Wrapping m_wrapping;
    HttpExchange *m_exchange = nullptr;
    FileBody *m_body = nullptr;
    QByteArray m_answerBody;
    qint64 m_fileSize;
    qint64 m_allowed;
    qint64 m_sent = 0;
    qint64 m_reported = 0;
    int m_redirects = 0;
    bool m_mayRepeat;
    bool m_reusesConnection;
    bool m_isOver = false;
};

} // namespace qs
