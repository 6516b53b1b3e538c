#include "http_client.h"

#include <QNetworkReply>

namespace qs {
namespace {

QNetworkRequest plainRequest(const QUrl &url)
{
    QNetworkRequest request(url);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                         QNetworkRequest::ManualRedirectPolicy);
    return request;
}

// By HTTP status and not by Qt's error code, which is the same for 413 and 429.
Reply readReply(AttemptId id, const QNetworkReply &answer)
{
    const int status = answer.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    Reply reply{id, status >= 200 ? static_cast<Status>(status) : Status::Dropped};
    bool isNumber = false;
    const qint64 seconds = answer.rawHeader("Retry-After").toLongLong(&isNumber);
    if (isNumber)
        reply.retryAfter = std::chrono::seconds(seconds);
    return reply;
}

} // namespace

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

void HttpClient::send(const Request &request, bool paced)
{
    const AttemptId id = request.id;
    QUrl url = m_server;
    url.setPath(u'/' + QString::number(number(id.job)));
    QNetworkRequest post = plainRequest(url);
    post.setHeader(QNetworkRequest::ContentTypeHeader, QByteArray("application/octet-stream"));
    post.setHeader(QNetworkRequest::ContentLengthHeader, qint64{request.bodyBytes});
    post.setRawHeader(kAttemptHeader, QByteArray::number(quint64{id.key()}));

    auto *body = new Body(request.bodyBytes);
    if (paced)
        body->allow(0);
    QNetworkReply *reply = m_lanes.take().post(post, body);
    body->setParent(reply);
    m_transfers.emplace(id.key(), Transfer{request, reply, body});

    connect(reply, &QNetworkReply::finished, this, [this, id] { finish(id); });
    connect(reply, &QNetworkReply::uploadProgress, this, [this, id](qint64 sent, qint64 total) {
        Transfer &transfer = m_transfers.at(id.key());
        if (sent <= transfer.bytesSent)
            return;
        transfer.bytesSent = sent;
        emit progressed(id, sent, total);
    });
}

void HttpClient::allow(AttemptId id, qint64 bytes)
{
    if (const auto found = m_transfers.find(id.key()); found != m_transfers.end())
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
    QNetworkReply *reply = transfer.mapped().reply;
    reply->disconnect(this); // abort() would emit finished() before it returns.
    reply->abort();
    reply->deleteLater();
    m_lanes.release(*reply->manager());
}

void HttpClient::finish(AttemptId id)
{
    const Reply reply = readReply(id, *m_transfers.at(id.key()).reply);
    abort(id);
    emit replied(reply);
}

} // namespace qs
