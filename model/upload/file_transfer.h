#pragma once

#include "file_body.h"
#include "http_exchange.h"
#include "upload_route.h"

namespace qs {

/// How a `FileTransfer` ended.
struct TransferEnd
{
    Status status = Status::None;
    std::optional<Time> retryAfter = {};
    qint64 bytesSent = 0;
    bool needsResend = false; ///< As in `Reply`.
};

/// One attempt to upload one file, or to make one folder, through any redirects. It holds one of
/// the route's connections, and emits nothing before `start` has returned, nor after `finished` or
/// `abort`.
class FileTransfer final : public QObject
{
    Q_OBJECT

public:
    /// `request` has the URL. With no `file`, that is of a folder to make.
    FileTransfer(UploadRoute &route, const QNetworkRequest &request, std::optional<UploadFile> file,
                 QObject *parent);

    /// Before `start`. It then never ends with `needsResend`.
    void useNewConnection() { m_reusesConnection = false; }
    /// Before `start`: the user has asked for retries, and so lets the server see a POST again.
    void allowRepeats() { m_mayRepeat = true; }

    void start();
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
    HttpExchange *send(Body *body);
    void noteProgress(qint64 bodyBytes);
    void judge(const HttpAnswer &answer);
    void actOn(const HttpAnswer &answer, bool sentWhole);
    void endExchange();
    void failSoon(Status status);
    void finish(TransferEnd end);

    UploadRoute &m_route;
    QNetworkRequest m_request;
    std::optional<UploadFile> m_file;
    FileBody::Wrapping m_wrapping;
    QNetworkAccessManager *m_manager; ///< Null once it has finished.
    HttpExchange *m_exchange = nullptr;
    FileBody *m_body = nullptr;
    qint64 m_fileSize;
    qint64 m_allowed;
    qint64 m_sent = 0;
    qint64 m_reported = 0;
    int m_redirects = 0;
    bool m_mayRepeat;
    bool m_reusesConnection;
};

} // namespace qs
