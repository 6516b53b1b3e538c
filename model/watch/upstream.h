#pragma once

#include "http_client.h"
#include "http_connection.h"

namespace qs {

/// Throws an `InputError`, which never quotes the URL, unless requests to `ourPort` can be passed
/// on to it.
void checkUpstream(const Endpoint &endpoint, quint16 ourPort);

/// Our own answer, which names what we cannot carry.
HttpResponse cannotPassOn(int status, const QString &what);
/// That answer, if the head of a request calls for it.
std::optional<HttpResponse> refusalToPassOn(const HttpRequest &request);

/// The one real server to which a watch passes requests on, and what that changes in them.
class Upstream
{
public:
    explicit Upstream(const Endpoint &endpoint);

    bool isFull() const { return m_client.inFlight() >= m_client.capacity(); }
    /// `body` is null for a request that has none.
    HttpExchange &send(const HttpConnection &client, std::unique_ptr<Body> body);
    /// Of the answer to `request`.
    HttpHeaders headersForClient(const HttpRequest &request, const HttpHeaders &headers) const;

private:
    HttpHeaders headersForServer(const HttpRequest &request) const;
    QByteArray addressForClient(const QByteArray &address, const QByteArray &ourOrigin) const;

    QByteArray m_origin; ///< `https://example.org`
    QByteArray m_path;   ///< Before that of each request. It ends in no slash.
    HttpClient m_client;
};

} // namespace qs
