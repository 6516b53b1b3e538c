#include "http_client.h"

#include "exact_head.h"
#include "http_rules.h"
#include "proxy.h"
#include "sockets.h"

#include <QFile>
#include <QSslConfiguration>

namespace qs {
namespace {

// Qt leaves a Host header out of HTTP/2, and names the URL's host in its place.
bool offersHttp2(const Endpoint &endpoint)
{
    return endpoint.allowsHttp2 && endpoint.countOfHeader("Host") == 0;
}

/// Any other proxy only carries the bytes.
bool readsRequests(const QNetworkProxy &proxy, const QUrl &url)
{
    return proxy.type() == QNetworkProxy::HttpProxy && url.scheme() == u"http";
}

// Qt 6.12, unlike 6.4, sends what it knows for a GET again although its empty body cannot rewind.
bool needsExactHead(const OutgoingRequest &request)
{
    constexpr bool kResendsGet = QT_VERSION >= QT_VERSION_CHECK(6, 5, 0);
    return !request.exactTarget.isEmpty()
           && ((request.method == "GET" && kResendsGet)
               || !qtSendsUnchanged(request.url, request.exactTarget, request.headers));
}

QNetworkRequest prototypeFor(const Endpoint &endpoint)
{
    QNetworkRequest request;
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                         QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::CookieLoadControlAttribute, QNetworkRequest::Manual);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    request.setAttribute(QNetworkRequest::AuthenticationReuseAttribute, QNetworkRequest::Manual);
    request.setRawHeader("Accept-Encoding", "identity"); // Or Qt would inflate the answer.
    request.setRawHeader("User-Agent", "Queuescope");
    if (QFile file(endpoint.caFile); !endpoint.caFile.isEmpty()) {
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setCaCertificates(file.open(QFile::ReadOnly) ? QSslCertificate::fromDevice(&file)
                                                         : QList<QSslCertificate>());
        request.setSslConfiguration(tls);
    }
    return request;
}

} // namespace

int HttpClient::capacityFor(const Options &options)
{
    return ManagerPool(options.descriptorsPerRequest, !options.sharesManagers).capacity();
}

HttpClient::HttpClient(const Endpoint &endpoint, const Options &options)
    : m_endpoint(endpoint), m_options(options), m_url(urlFor(endpoint, {})),
      m_secrets(secretsOf(endpoint)), m_prototype(prototypeFor(endpoint)),
      m_managers(options.descriptorsPerRequest, !options.sharesManagers)
{
    if (options.stallTimeout && !endpoint.url.isEmpty())
        m_watch = std::make_unique<SocketWatch>(*options.stallTimeout, !options.readsWholeAnswers);
    m_nagleTimer.setSingleShot(true);
    m_nagleTimer.callOnTimeout([this] {
        platform::disableNagle([this](std::uint16_t port) { return m_ports.contains(port); });
    });
}

HttpClient::~HttpClient()
{
    for (HttpExchange *exchange : findChildren<HttpExchange *>(Qt::FindDirectChildrenOnly))
        exchange->abort();
}

HttpExchange &HttpClient::send(OutgoingRequest request)
{
    QNetworkAccessManager *manager = &m_managers.take();
    if (request.connection != OutgoingRequest::Connection::Any
        || m_managers.idleTimeOf(*manager) > request.maxIdleTime)
        manager = &m_managers.renew(*manager);
    auto *exchange = new HttpExchange(*this, *manager);
    if (const std::optional<QNetworkProxy> proxy = proxyTo(request.url)) {
        QNetworkRequest qtRequest = qtRequestFor(request);
        useProxy(*proxy, qtRequest, *manager);
        if (needsExactHead(request)) {
            constexpr auto kOrigin = QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment;
            const QByteArray origin =
                readsRequests(*proxy, request.url) ? request.url.toEncoded(kOrigin) : QByteArray();
            request.method = methodWithExactHead(request.method, origin + request.exactTarget,
                                                 request.headers, qtRequest);
        }
        exchange->start(qtRequest, std::move(request));
    } else {
        exchange->failSoon(std::move(request), Status::ProxyFailed);
    }
    return *exchange;
}

QNetworkRequest HttpClient::qtRequestFor(const OutgoingRequest &request) const
{
    QNetworkRequest result = m_prototype;
    result.setUrl(request.url.adjusted(QUrl::RemoveUserInfo));
    // In HTTP/2, Qt would end the stream after the head, as if the body were empty.
    result.setAttribute(QNetworkRequest::Http2AllowedAttribute, request.url.scheme() == u"https"
                                                                    && offersHttp2(m_endpoint)
                                                                    && !request.sendsHeadAlone);
    setJoinedHeaders(result, request.headers);
    if (request.body)
        result.setHeader(QNetworkRequest::ContentLengthHeader, request.body->size());
    if (request.sendsHeadAlone)
        result.setRawHeader("Expect", "100-continue");
    // Then the server closes first, and this machine does not run out of ports.
    if (request.connection == OutgoingRequest::Connection::UsedOnce)
        result.setRawHeader("Connection", "close");
    if (m_endpoint.url.isEmpty() || isSameOrigin(m_url, request.url))
        addUserHeaders(result);
    return result;
}

// Credentials go at once. Qt would wait to be challenged, and so send the body twice.
void HttpClient::addUserHeaders(QNetworkRequest &request) const
{
    if (!m_url.userInfo().isEmpty())
        request.setRawHeader("Authorization", basicCredentials(m_url.userName(), m_url.password()));
    setJoinedHeaders(request, m_endpoint.headers);
}

std::optional<QNetworkProxy> HttpClient::proxyTo(const QUrl &url)
{
    const QUrl origin = url.adjusted(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
    if (!m_proxies.contains(origin)) {
        try {
            m_proxies.insert(origin, proxyFor(origin));
        } catch (const InputError &) {
            m_proxies.insert(origin, std::nullopt); // Only a redirect can lead here.
        }
    }
    return m_proxies.value(origin);
}

void HttpClient::useProxy(QNetworkProxy proxy, QNetworkRequest &request,
                          QNetworkAccessManager &manager)
{
    const QUrl url = request.url();
    if (readsRequests(proxy, url) && !proxy.user().isEmpty()) {
        request.setRawHeader("Proxy-Authorization",
                             basicCredentials(proxy.user(), proxy.password()));
        proxy.setUser({});
        proxy.setPassword({});
    }
    manager.setProxy(proxy);
    const std::uint16_t port = proxy.type() == QNetworkProxy::NoProxy ? portOf(url) : proxy.port();
    if (m_ports.insert(port).second && m_watch)
        m_watch->addPort(port);
}

// Qt writes a request in pieces, and leaves Nagle's algorithm on. That holds back the last piece
// until the one before is acknowledged, which the server delays by 40 ms. Qt does not show its
// sockets, so they are searched for, once for all the connections that have just opened.
void HttpClient::disableNagleSoon()
{
    if (std::exchange(m_hasNewConnection, false))
        m_nagleTimer.start(0);
}

QString httpVersionName(HttpVersion version)
{
    return version == HttpVersion::Http2 ? QStringLiteral("HTTP/2") : QStringLiteral("HTTP/1.1");
}

QString describeHttpVersion(HttpVersion version, const Endpoint &endpoint)
{
    if (version == HttpVersion::Http2 || !usesTls(endpoint) || !endpoint.allowsHttp2)
        return httpVersionName(version);
    return offersHttp2(endpoint) ? Tr::tr("HTTP/1.1, since the server does not offer HTTP/2")
                                 : Tr::tr("HTTP/1.1, since the Host header is set");
}

} // namespace qs
