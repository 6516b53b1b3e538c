#include "destination.h"

#include "files.h"
#include "proxy.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QSslCertificate>
#include <QSslSocket>

namespace qs {
namespace {

void checkHeader(const QByteArray &name, const QByteArray &value)
{
    static const QRegularExpression token(QStringLiteral(R"(\A[-!#$%&'*+.^_`|~0-9A-Za-z]+\z)"));
    const QString shown = QString::fromLatin1(name);
    if (!token.match(shown).hasMatch())
        throw InputError(Tr::tr("a header must be written as \"Name: value\""));
    const auto isControl = [](uchar byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; };
    if (std::ranges::any_of(value, isControl))
        throw InputError(Tr::tr("the header %1 has a control character in its value").arg(shown));
    if (name.toLower() == "content-length" || name.toLower() == "transfer-encoding")
        throw InputError(
            Tr::tr("the header %1 cannot be set: it follows from the file").arg(shown));
}

void checkUrl(const Destination &destination)
{
    const QUrl url = urlFor(destination, "a");
    if (url.authority() != urlFor(destination, "b").authority())
        throw InputError(Tr::tr("{name} can stand only in the URL's path or query"));
    static const QRegularExpression misspelt(
        QStringLiteral(R"((?!\{name\})\{(?i:file|(file_?)?name|path)\})"));
    if (const auto match = misspelt.match(destination.url); match.hasMatch())
        throw InputError(
            Tr::tr("the URL has %1; write {name} for each file's name").arg(match.captured()));
    if (!url.isValid() || url.host().isEmpty() || url.port() == 0
        || (url.scheme() != u"http" && url.scheme() != u"https")) {
        throw InputError(Tr::tr("the URL must be like http://host:port/path or https://host/path"));
    }
    if (url.scheme() == u"https" && !QSslSocket::supportsSsl())
        throw InputError(Tr::tr("HTTPS needs Qt's OpenSSL plugin, which is not installed"));
    proxyFromEnvironment(url, QProcessEnvironment::systemEnvironment());
}

void checkCaFile(const QString &path)
{
    constexpr qint64 kMaxBytes = 16 << 20;
    QFile file;
    openForReading(file, path);
    if (QSslCertificate::fromData(file.read(kMaxBytes)).isEmpty())
        throw InputError(Tr::tr("holds no certificate in PEM form"));
}

void refuseRepeatedHeaders(const Destination &destination)
{
    for (const QByteArray name : {"Authorization", "Content-Type", "Host", "Proxy-Authorization"}) {
        if (destination.countOfHeader(name) > 1) {
            throw InputError(
                Tr::tr("the header %1 is given more than once, but takes only one value")
                    .arg(QLatin1String(name)));
        }
    }
}

} // namespace

qsizetype Destination::countOfHeader(const QByteArray &name) const
{
    return std::ranges::count_if(headers, [&](const auto &header) {
        return header.first.compare(name, Qt::CaseInsensitive) == 0;
    });
}

std::pair<QByteArray, QByteArray> parseHeader(const QString &line)
{
    const QByteArray name = line.contains(u':') ? line.section(u':', 0, 0).toUtf8() : QByteArray();
    const QByteArray value = line.section(u':', 1).toUtf8().trimmed();
    checkHeader(name.trimmed(), value);
    return {name.trimmed(), value};
}

void checkDestination(const Destination &destination)
{
    if (!destination.url.isEmpty())
        checkUrl(destination);
    if (destination.method != "POST" && destination.method != "PUT")
        throw InputError(Tr::tr("the method must be POST or PUT"));
    if (destination.makesFolders && destination.method != "PUT")
        throw InputError(Tr::tr("WebDAV takes each file by PUT"));
    if (destination.makesFolders && !destination.field.isEmpty())
        throw InputError(Tr::tr("WebDAV takes each file as it is, and not in a form"));
    if (destination.makesFolders && destination.url.isEmpty())
        throw InputError(Tr::tr("WebDAV needs the URL of a server"));
    for (const auto &[name, value] : destination.headers) {
        checkHeader(name, value);
        if (!destination.field.isEmpty() && name.toLower() == "content-type")
            throw InputError(Tr::tr("a form has its own Content-Type, which cannot be set"));
        if (destination.detectsType && name.toLower() == "content-type")
            throw InputError(Tr::tr("Content-Type can be set or detected, but not both"));
    }
    refuseRepeatedHeaders(destination);
    if (!destination.caFile.isEmpty())
        within(destination.caFile, [&] { checkCaFile(destination.caFile); });
    if (destination.stallTimeout <= Time())
        throw InputError(Tr::tr("the time allowed without progress must be more than 0"));
}

bool urlHoldsName(const Destination &destination)
{
    return urlFor(destination, "a") != urlFor(destination, "b");
}

QUrl urlFor(const Destination &destination, const QByteArray &name)
{
    // The rest is encoded first: on meeting one stray %, QUrl would encode the name's again.
    constexpr auto kMark = "queuescope-name-mark";
    const QUrl marked(
        destination.url.trimmed().replace(QLatin1String("{name}"), QLatin1String(kMark)));
    return QUrl::fromEncoded(
        marked.toEncoded(QUrl::RemoveFragment).replace(kMark, name.toPercentEncoding("/")));
}

QString shownHost(const Destination &destination)
{
    return urlFor(destination, {})
        .toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::FullyEncoded);
}

bool isLoopback(const QUrl &url)
{
    return url.host() == u"localhost" || QHostAddress(url.host()).isLoopback();
}

bool leavesMachine(const Destination &destination)
{
    return !destination.url.isEmpty() && !isLoopback(urlFor(destination, {}));
}

} // namespace qs
