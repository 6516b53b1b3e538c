#include "http_rules.h"

#include "bounds.h"

#include <QHostAddress>
#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

namespace qs {
namespace {

// The three forms of RFC 9110, section 5.6.7. The weekday says nothing more, and is not read.
QDateTime parseHttpDate(const QString &text, int thisYear)
{
    QStringList words = QString(text).replace(u'-', u' ').simplified().split(u' ');
    if (words.size() == 5)
        words = QStringList{words[0], words[2], words[1], words[4], words[3]};
    else if (words.size() != 6 || words[5] != u"GMT")
        return {};
    if (words[3].size() == 2) {
        const int year = thisYear / 100 * 100 + words[3].toInt();
        words[3] = QString::number(year > thisYear + 50 ? year - 100 : year);
    }
    const QDate date =
        QLocale::c().toDate(words.mid(1, 3).join(u' '), QStringLiteral("d MMM yyyy"));
    const QTime time = QTime::fromString(words[4], Qt::ISODate);
    return date.isValid() && time.isValid() ? QDateTime(date, time, QTimeZone::utc()) : QDateTime();
}

} // namespace

std::optional<Time> parseRetryAfter(const QByteArray &value, const QDateTime &now)
{
    const QByteArray text = value.trimmed();
    if (text.isEmpty())
        return std::nullopt;
    // The standard has whole seconds, but some servers add decimals.
    static const QRegularExpression seconds(QStringLiteral(R"(\A\d+(\.\d+)?\z)"));
    if (QString::fromLatin1(text).contains(seconds))
        return fromMs(std::min(text.toDouble() * 1e3, kMaxMs));
    const QDateTime date = parseHttpDate(QString::fromLatin1(text), now.date().year());
    if (!date.isValid())
        return std::nullopt;
    return fromMs(std::clamp(static_cast<double>(now.msecsTo(date)), 0.0, kMaxMs));
}

quint16 portOf(const QUrl &url)
{
    return static_cast<quint16>(url.port(url.scheme() == u"https" ? 443 : 80));
}

QByteArray basicCredentials(const QString &user, const QString &password)
{
    return "Basic " + QString(user + u':' + password).toUtf8().toBase64();
}

bool isLoopback(const QUrl &url)
{
    return url.host() == u"localhost" || QHostAddress(url.host()).isLoopback();
}

bool isSameOrigin(const QUrl &one, const QUrl &other)
{
    return one.scheme() == other.scheme() && one.host() == other.host()
           && portOf(one) == portOf(other);
}

std::optional<QUrl> redirectTarget(const QUrl &from, int status, const QByteArray &location)
{
    const QUrl given = QUrl::fromEncoded(location);
    if ((status != 307 && status != 308) || !given.isValid())
        return std::nullopt;
    const QUrl to = from.resolved(given).adjusted(QUrl::RemoveUserInfo);
    const bool schemeFits =
        to.scheme() == u"https" || (to.scheme() == u"http" && from.scheme() == u"http");
    if (!schemeFits || to.host().isEmpty() || (isLoopback(from) && !isLoopback(to)))
        return std::nullopt;
    // Its 200 would only be that of the page.
    static const QRegularExpression loginPage(
        QStringLiteral(R"(/((log|sign)[-_]?[io]n|sso|oauth2?|authori[sz]e)(/|\.|\z))"),
        QRegularExpression::CaseInsensitiveOption);
    if (to.path().contains(loginPage) && !from.path().contains(loginPage))
        return std::nullopt;
    return to;
}

Status statusOfError(QNetworkReply::NetworkError error)
{
    if (error >= QNetworkReply::ProxyConnectionRefusedError
        && error <= QNetworkReply::UnknownProxyError) {
        return Status::ProxyFailed;
    }
    switch (error) {
    case QNetworkReply::ConnectionRefusedError:
        return Status::Refused;
    case QNetworkReply::HostNotFoundError:
        return Status::UnknownHost;
    case QNetworkReply::SslHandshakeFailedError:
        return Status::TlsFailed;
    case QNetworkReply::TimeoutError:
        return Status::Stalled;
    case QNetworkReply::NoError:
    case QNetworkReply::RemoteHostClosedError:
    case QNetworkReply::ContentReSendError:
        return Status::Dropped;
    default:
        return Status::NetworkFailed;
    }
}

} // namespace qs
