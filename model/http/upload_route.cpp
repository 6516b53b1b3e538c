#include "upload_route.h"

#include "http_rules.h"
#include "proxy.h"

#include <QFile>
#include <QSslConfiguration>

namespace qs {

namespace {

// The socket and the file, and toward the embedded server also its end of the connection.
int descriptorsPerUpload(const Destination &destination)
{
    return destination.url.isEmpty() ? 3 : 2;
}

} // namespace

int UploadRoute::capacityFor(const Destination &destination)
{
    return ManagerPool(descriptorsPerUpload(destination), true).capacity();
}

UploadRoute::UploadRoute(const Destination &destination, Answers answers)
    : m_destination(destination), m_url(urlFor(destination, {})), m_prototype(plainRequest({})),
      m_managers(descriptorsPerUpload(destination), true)
{
    if (!destination.url.isEmpty())
        m_watch =
            std::make_unique<SocketWatch>(destination.stallTimeout, answers == Answers::Short);
    m_prototype.setAttribute(QNetworkRequest::CookieLoadControlAttribute, QNetworkRequest::Manual);
    m_prototype.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    m_prototype.setRawHeader("Accept-Encoding", "identity"); // Or Qt would inflate the answer.
    m_prototype.setRawHeader("User-Agent", "Queuescope");
    if (QFile file(destination.caFile); !destination.caFile.isEmpty()) {
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setCaCertificates(file.open(QFile::ReadOnly) ? QSslCertificate::fromDevice(&file)
                                                         : QList<QSslCertificate>());
        m_prototype.setSslConfiguration(tls);
    }
}

// Credentials go at once. Qt would wait to be challenged, and so send the file twice.
bool UploadRoute::prepare(QNetworkRequest &request, QNetworkAccessManager &manager)
{
    const QUrl url = request.url();
    std::optional<QNetworkProxy> proxy = proxyTo(url);
    if (!proxy)
        return false;
    const bool proxyReadsRequest =
        proxy->type() == QNetworkProxy::HttpProxy && url.scheme() == u"http";
    if (proxyReadsRequest && !proxy->user().isEmpty()) {
        request.setRawHeader("Proxy-Authorization",
                             basicCredentials(proxy->user(), proxy->password()));
        proxy->setUser({});
        proxy->setPassword({});
    }
    manager.setProxy(*proxy);
    if (m_watch)
        m_watch->addPort(proxy->type() == QNetworkProxy::NoProxy ? portOf(url) : proxy->port());
    if (m_destination.url.isEmpty() || isSameOrigin(m_url, url))
        addUserHeaders(request);
    return true;
}

std::optional<QNetworkProxy> UploadRoute::proxyTo(const QUrl &url)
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

void UploadRoute::addUserHeaders(QNetworkRequest &request) const
{
    if (!m_url.userInfo().isEmpty())
        request.setRawHeader("Authorization", basicCredentials(m_url.userName(), m_url.password()));
    QSet<QByteArray> named;
    for (const auto &[name, value] : m_destination.headers) {
        const bool isRepeat = named.contains(name.toLower());
        const char *joint = name.toLower() == "cookie" ? "; " : ", ";
        request.setRawHeader(name, isRepeat ? request.rawHeader(name) + joint + value : value);
        named.insert(name.toLower());
    }
}

} // namespace qs
