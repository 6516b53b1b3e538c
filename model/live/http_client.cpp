#include "http_client.h"

#include "file_transfer.h"
#include "http_rules.h"

namespace qs {
namespace {

// By HTTP status and not by Qt's error code, which is the same for 413 and 429.
Reply readReply(AttemptId id, const QNetworkReply &answer)
{
    const int status = answer.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    Reply reply{id, status >= 200 ? static_cast<Status>(status) : Status::Dropped};
    reply.retryAfter =
        parseRetryAfter(answer.rawHeader("Retry-After"), QDateTime::currentDateTimeUtc());
    return reply;
}

} // namespace

HttpClient::HttpClient(std::shared_ptr<const Upload> upload)
    : m_upload(std::move(upload)), m_lanes(sendsFiles() && usesEmbeddedServer() ? 3 : 2,
                                           sendsFiles() && leavesMachine(m_upload->destination))
{
    if (m_upload)
        m_fileRequest = FileTransfer::prototype(m_upload->destination);
}

HttpClient::~HttpClient()
{
    while (!m_transfers.empty())
        abort(m_transfers.begin()->second.request.id);
}

void HttpClient::connectTo(const QUrl &server, int connections)
{
    m_server = server;
    QNetworkRequest preflight = plainRequest(server);
    preflight.setRawHeader("Access-Control-Request-Method", "POST");
    for (int lane = 0; lane < std::max(connections, 1); ++lane) {
        QNetworkReply *reply = m_lanes.take().sendCustomRequest(preflight, "OPTIONS");
        connect(reply, &QNetworkReply::finished, this, [this, reply] {
            reply->deleteLater();
            m_lanes.release(*reply->manager());
            if (m_lanes.inUse() == 0)
                emit ready();
        });
    }
}

QUrl HttpClient::embeddedUrl(AttemptId id) const
{
    QUrl url = m_server;
    url.setPath(u'/' + QString::number(number(id.job)));
    return url;
}

void HttpClient::send(const Request &request, bool paced)
{
    if (m_upload)
        sendFile(request, paced);
    else
        sendZeros(request, paced);
}

void HttpClient::sendZeros(const Request &request, bool paced)
{
    const AttemptId id = request.id;
    QNetworkRequest post = plainRequest(embeddedUrl(id));
    post.setHeader(QNetworkRequest::ContentTypeHeader, QByteArray("application/octet-stream"));
    post.setHeader(QNetworkRequest::ContentLengthHeader, qint64{request.bodyBytes});
    post.setRawHeader(kAttemptHeader, QByteArray::number(quint64{id.key()}));

    auto *body = new Body(request.bodyBytes);
    if (paced)
        body->allow(0);
    // An empty one would cost a round trip to Qt's HTTP thread.
    QNetworkReply *reply = m_lanes.take().post(post, request.bodyBytes > 0 ? body : nullptr);
    body->setParent(reply);
    m_transfers.emplace(id.key(), Transfer{request, reply->manager(), reply, body});

    connect(reply, &QNetworkReply::finished, this, [this, id] { finish(id); });
    connect(reply, &QNetworkReply::uploadProgress, this,
            [this, id](qint64 sent) { noteProgress(id, sent); });
}

void HttpClient::sendFile(const Request &request, bool paced)
{
    const AttemptId id = request.id;
    const std::vector<UploadFile> &files = m_upload->files;
    const UploadFile file = indexOf(id.job) < files.size() ? files[indexOf(id.job)] : UploadFile();
    QNetworkRequest http = m_fileRequest;
    http.setUrl(usesEmbeddedServer() ? embeddedUrl(id) : urlFor(m_upload->destination, file.name));
    if (usesEmbeddedServer())
        http.setRawHeader(kAttemptHeader, QByteArray::number(quint64{id.key()}));

    QNetworkAccessManager &lane = m_lanes.take();
    auto *transfer = new FileTransfer(lane, m_upload->destination, file, http);
    transfer->setParent(this);
    m_transfers.emplace(id.key(), Transfer{.request = request, .lane = &lane, .file = transfer});
    connect(transfer, &FileTransfer::progressed, this,
            [this, id](qint64 sent) { noteProgress(id, sent); });
    connect(
        transfer, &FileTransfer::finished, this,
        [this, id, size = file.size](Status status, std::optional<Time> retryAfter, qint64 sent) {
            abort(id);
            if (sent < size)
                emit cutShort(id, size - sent);
            emit replied({id, status, {}, retryAfter});
        });
    if (paced)
        transfer->allow(0);
    transfer->start();
}

void HttpClient::noteProgress(AttemptId id, qint64 sent)
{
    Transfer &transfer = m_transfers.at(id.key());
    if (sent <= transfer.bytesSent)
        return;
    transfer.bytesSent = sent;
    emit progressed(id, sent, transfer.request.bodyBytes);
}

void HttpClient::allow(AttemptId id, qint64 bytes)
{
    const auto found = m_transfers.find(id.key());
    if (found == m_transfers.end())
        return;
    if (found->second.file != nullptr)
        found->second.file->allow(bytes);
    else
        found->second.body->allow(bytes);
}

std::optional<Request> HttpClient::claim(const QByteArray &header)
{
    const auto found = m_transfers.find(header.toULongLong());
    if (found == m_transfers.end() || std::exchange(found->second.claimed, true))
        return std::nullopt;
    return found->second.request;
}

void HttpClient::abort(AttemptId id)
{
    const auto transfer = m_transfers.extract(id.key());
    if (!transfer)
        return;
    m_lanes.release(*transfer.mapped().lane);
    if (FileTransfer *file = transfer.mapped().file) {
        file->abort();
        file->deleteLater();
        return;
    }
    QNetworkReply *reply = transfer.mapped().reply;
    reply->disconnect(this); // abort() would emit finished() before it returns.
    reply->abort();
    reply->deleteLater();
}

void HttpClient::finish(AttemptId id)
{
    const Reply reply = readReply(id, *m_transfers.at(id.key()).reply);
    abort(id);
    emit replied(reply);
}

} // namespace qs
