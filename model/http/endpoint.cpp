#include "endpoint.h"

#include "files.h"
#include "http_rules.h"
#include "proxy.h"

#include <QRegularExpression>
#include <QSslCertificate>
#include <QSslSocket>
#include <QUrlQuery>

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
            Tr::tr("the header %1 cannot be set: it follows from the body").arg(shown));
}

void checkUrl(const Endpoint &endpoint)
{
    const QUrl url = urlFor(endpoint, "a");
    if (url.authority() != urlFor(endpoint, "b").authority())
        throw InputError(Tr::tr("{name} can stand only in the URL's path or query"));
    static const QRegularExpression misspelt(
        QStringLiteral(R"((?!\{name\})\{(?i:file|(file_?)?name|path)\})"));
    if (const auto match = misspelt.match(endpoint.url); match.hasMatch())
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

void refuseRepeatedHeaders(const Endpoint &endpoint)
{
    for (const QByteArray name : {"Authorization", "Content-Type", "Host", "Proxy-Authorization"}) {
        if (endpoint.countOfHeader(name) > 1) {
            throw InputError(
                Tr::tr("the header %1 is given more than once, but takes only one value")
                    .arg(QLatin1String(name)));
        }
    }
}

} // namespace

qsizetype Endpoint::countOfHeader(const QByteArray &name) const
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

void checkEndpoint(const Endpoint &endpoint)
{
    if (!endpoint.url.isEmpty())
        checkUrl(endpoint);
    for (const auto &[name, value] : endpoint.headers)
        checkHeader(name, value);
    refuseRepeatedHeaders(endpoint);
    if (!endpoint.caFile.isEmpty())
        within(endpoint.caFile, [&] { checkCaFile(endpoint.caFile); });
}

QUrl urlFor(const Endpoint &endpoint, const QByteArray &name)
{
    // The rest is encoded first: on meeting one stray %, QUrl would encode the name's again.
    constexpr auto kMark = "queuescope-name-mark";
    const QUrl marked(
        endpoint.url.trimmed().replace(QLatin1String("{name}"), QLatin1String(kMark)));
    return QUrl::fromEncoded(
        marked.toEncoded(QUrl::RemoveFragment).replace(kMark, name.toPercentEncoding("/")));
}

QString shownHost(const Endpoint &endpoint)
{
    return urlFor(endpoint, {})
        .toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::FullyEncoded);
}

bool usesTls(const Endpoint &endpoint)
{
    return urlFor(endpoint, {}).scheme() == u"https";
}

bool leavesMachine(const Endpoint &endpoint)
{
    return !endpoint.url.isEmpty() && !isLoopback(urlFor(endpoint, {}));
}

bool isLogin(const QByteArray &header)
{
    return header.toLower() == "authorization" || header.toLower() == "cookie";
}

bool isCredential(const QByteArray &header)
{
    static const QRegularExpression secret(
        QStringLiteral("api-?key|access-?key|token|secret|password"),
        QRegularExpression::CaseInsensitiveOption);
    return isLogin(header) || QString::fromLatin1(header).contains(secret);
}

QStringList secretsOf(const Endpoint &endpoint)
{
    const QUrl url = urlFor(endpoint, {});
    QStringList secrets;
    const auto addWithItsParts = [&](const QString &value) {
        static const QRegularExpression separator(QStringLiteral("[ ;,]|=(?=[^= ;,])"));
        secrets << value << value.split(separator);
    };
    if (!url.userInfo().isEmpty()) {
        secrets << (url.password().isEmpty() ? url.userName() : url.password());
        addWithItsParts(QString::fromLatin1(basicCredentials(url.userName(), url.password())));
    }
    for (const auto &[name, value] : endpoint.headers) {
        if (isCredential(name) || name.toLower().contains("auth") || name.toLower().endsWith("key"))
            addWithItsParts(QString::fromUtf8(value));
    }
    static const QRegularExpression secretParameter(
        QStringLiteral("key|token|secret|pass|sig|auth|credential|code"),
        QRegularExpression::CaseInsensitiveOption);
    for (const auto &[name, value] : QUrlQuery(url).queryItems(QUrl::FullyEncoded)) {
        if (name.contains(secretParameter))
            secrets << value << QUrl::fromPercentEncoding(value.toLatin1());
    }
    // Blanking anything shorter, or the name of a scheme, would garble the message.
    constexpr qsizetype kMinSecretLength = 4;
    secrets.removeIf([](const QString &secret) {
        return secret.size() < kMinSecretLength
               || QStringLiteral("basic bearer token").split(u' ').contains(secret.toLower());
    });
    std::ranges::sort(secrets, std::greater(), &QString::size);
    return secrets;
}

} // namespace qs
