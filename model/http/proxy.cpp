#include "proxy.h"

#include "http_rules.h"
#include "input_error.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace qs {

namespace {

/// The spelling in which the variable is set, lower case first; empty if it is not.
QString spellingOf(const QString &name, const QProcessEnvironment &environment)
{
    for (const QString &spelling : {name, name.toUpper()}) {
        if (!environment.value(spelling).trimmed().isEmpty())
            return spelling;
    }
    return {};
}

/// For `*`, `example.org`, `.example.org`, `*.example.org:8080`, `10.0.0.0/8` or `[fd00::1]`.
bool noProxyEntryCovers(QString entry, const QUrl &url)
{
    if (entry == u"*")
        return true;
    const QHostAddress address(url.host());
    if (entry.contains(u'/'))
        return address.isInSubnet(QHostAddress::parseSubnet(entry));
    if (!address.isNull() && address == QHostAddress(entry))
        return true;
    static const QRegularExpression wildcard(QStringLiteral(R"(\A\*?\.)"));
    QUrl named;
    named.setAuthority(entry.remove(wildcard));
    if (named.host().isEmpty() || named.port(portOf(url)) != portOf(url))
        return false;
    return url.host() == named.host()
           || (address.isNull() && url.host().endsWith(u'.' + named.host()));
}

QNetworkProxy parseProxy(const QString &variable, const QString &value)
{
    const QUrl url(value.contains(u"://") ? value : QLatin1String("http://") + value);
    if (!url.isValid() || url.host().isEmpty() || url.port() == 0)
        throw InputError(variable, Tr::tr("must be like http://host:port or socks5h://host:port"));
    const bool isSocks =
        url.scheme() == u"socks5h" || url.scheme() == u"socks5" || url.scheme() == u"socks";
    if (!isSocks && url.scheme() != u"http") {
        throw InputError(variable,
                         Tr::tr("names a proxy that is neither http:// nor socks5://, and "
                                "cannot be used. To go direct, set no_proxy=*."));
    }
    return {isSocks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, url.host(),
            static_cast<quint16>(url.port(isSocks ? 1080 : 80)), url.userName(), url.password()};
}

} // namespace

std::optional<QNetworkProxy> proxyFromEnvironment(const QUrl &url,
                                                  const QProcessEnvironment &environment)
{
    const QStringList exempt =
        environment.value(spellingOf(QStringLiteral("no_proxy"), environment))
            .replace(u',', u' ')
            .simplified()
            .split(u' ', Qt::SkipEmptyParts);
    const auto covers = [&](const QString &entry) { return noProxyEntryCovers(entry, url); };
    if (isLoopback(url) || std::ranges::any_of(exempt, covers))
        return QNetworkProxy(QNetworkProxy::NoProxy);
    for (const QString &kind : {url.scheme(), QStringLiteral("all"), QStringLiteral("http")}) {
        const QString variable = spellingOf(kind + QLatin1String("_proxy"), environment);
        if (!variable.isEmpty())
            return parseProxy(variable, environment.value(variable).trimmed());
    }
    return std::nullopt;
}

QNetworkProxy proxyFor(const QUrl &url)
{
    if (const auto proxy = proxyFromEnvironment(url, QProcessEnvironment::systemEnvironment()))
        return *proxy;
    return QNetworkProxyFactory::systemProxyForQuery(QNetworkProxyQuery(url))
        .value(0, QNetworkProxy::NoProxy);
}

} // namespace qs
