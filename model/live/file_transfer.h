#pragma once

#include "file_body.h"
#include "messages.h"

#include <QNetworkReply>
#include <QTimer>

namespace qs {

/// One attempt to upload one file, through any redirects. It emits nothing before `start` has
/// returned, nor after `finished` or `abort`.
class FileTransfer final : public QObject
{
    Q_OBJECT

public:
    /// What every request of an upload starts from: the TLS settings, if it has its own.
    static QNetworkRequest prototype(const Destination &destination);

    /// `request` has the URL, and nothing secret but the credentials in that.
    FileTransfer(QNetworkAccessManager &manager, Destination destination, UploadFile file,
                 const QNetworkRequest &request);

    void start() { sendTo(m_request.url().adjusted(QUrl::RemoveUserInfo)); }
    /// Lets only the first `bytes` of the file go for now.
    void allow(qint64 bytes);
    void abort();

signals:
    /// At most once for each hundredth of the file.
    void progressed(qint64 bytesSent);
    void finished(qs::Status status, std::optional<qs::Time> retryAfter, qint64 bytesSent);

private:
    QNetworkRequest requestTo(const QUrl &url) const;
    void sendTo(const QUrl &url);
    void watchReply();
    void noteProgress(qint64 bodyBytes);
    void noteAnswer();
    void conclude();
    void finish(Status status, std::optional<Time> retryAfter = {});
    void expireIn(Time wait);
    int httpStatus() const;

    QNetworkAccessManager &m_manager;
    Destination m_destination;
    UploadFile m_file;
    QNetworkRequest m_request;
    FileBody::Wrapping m_wrapping;
    QNetworkReply *m_reply = nullptr;
    FileBody *m_body = nullptr;
    QTimer m_deadline;
    qint64 m_allowed;
    qint64 m_sent = 0;
    qint64 m_reported = 0;
    qint64 m_answerBytes = 0;
    int m_redirects = 0;
    bool m_answered = false;
    bool m_distrusted = false;
};

} // namespace qs
