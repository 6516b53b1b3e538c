#include "exact_head.h"

#include <QSet>

namespace qs {

void setJoinedHeaders(QNetworkRequest &request, const HttpHeaders &headers)
{
    QSet<QByteArray> named;
    for (const auto &[name, value] : headers) {
        const bool isRepeat = named.contains(name.toLower());
        const char *joint = name.toLower() == "cookie" ? "; " : ", ";
        request.setRawHeader(name, isRepeat ? request.rawHeader(name) + joint + value : value);
        named.insert(name.toLower());
    }
}

bool qtSendsUnchanged(const QUrl &url, const QByteArray &target, const HttpHeaders &headers)
{
    QSet<QByteArray> named;
    for (const auto &[name, value] : headers)
        named.insert(name.toLower());
    const QUrl::FormattingOptions asQtDoes = QUrl::FullyEncoded | QUrl::RemoveScheme
                                             | QUrl::RemoveAuthority | QUrl::RemoveFragment
                                             | QUrl::NormalizePathSegments;
    return named.size() == headers.size() && url.toEncoded(asQtDoes) == target;
}

QByteArray methodWithExactHead(const QByteArray &method, const QByteArray &target,
                               const HttpHeaders &headers, QNetworkRequest &request)
{
    QByteArray lines = method + ' ' + target + " HTTP/1.1\r\n";
    QHash<QByteArray, QByteArray> latest;
    for (const auto &[name, value] : headers) {
        if (const auto earlier = latest.constFind(name.toLower()); earlier != latest.cend())
            lines += name + ": " + *earlier + "\r\n";
        latest.insert(name.toLower(), value);
        request.setRawHeader(name, value);
    }
    request.setUrl(request.url().adjusted(QUrl::RemovePath | QUrl::RemoveQuery));
    return lines + "Queuescope-Padding:";
}

} // namespace qs
