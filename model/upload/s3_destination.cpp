#include "s3_destination.h"

#include "format.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr QLatin1String kS3Scheme("s3://");

QString firstSetOf(const QProcessEnvironment &environment,
                   std::initializer_list<const char *> names)
{
    for (const char *name : names) {
        if (QString value = environment.value(QLatin1String(name)).trimmed(); !value.isEmpty())
            return value;
    }
    return {};
}

bool matchesWhole(const QString &text, const char *pattern)
{
    return text.contains(
        QRegularExpression(QRegularExpression::anchoredPattern(QLatin1String(pattern))));
}

void checkAccount(const S3Account &account)
{
    if (account.keyId.isEmpty() || account.secretKey.isEmpty()) {
        throw InputError(Tr::tr("S3 needs an access key and its secret: set AWS_ACCESS_KEY_ID and "
                                "AWS_SECRET_ACCESS_KEY. Profiles in ~/.aws are not read"));
    }
    if (!matchesWhole(QString::fromUtf8(account.keyId + account.sessionToken), "[!-~]+"))
        throw InputError(Tr::tr("the access key or the session token has a space or a character "
                                "that is not ASCII"));
    if (!matchesWhole(QString::fromUtf8(account.region), R"([-\w]+)"))
        throw InputError(Tr::tr("the region must be a name such as eu-west-1"));
}

/// Empty, or with a slash at its end.
QString keyPrefixOf(QString prefix)
{
    if (prefix.endsWith(u"/{name}") || prefix == u"{name}")
        prefix.chop(6);
    if (prefix.contains(u"{name}"))
        throw InputError(Tr::tr("in an s3:// URL, each file's name comes after the prefix; leave "
                                "{name} out"));
    if (!prefix.isEmpty() && !prefix.endsWith(u'/'))
        prefix += u'/';
    if (matchesWhole(prefix, R"((.*/)?\.{0,2}/.*)"))
        throw InputError(Tr::tr("the prefix in an s3:// URL cannot have //, /./ or /../"));
    return prefix;
}

/// With a slash at its end.
QString urlOfBucket(const QString &bucket, const QString &endpoint, const QByteArray &region)
{
    if (endpoint.isEmpty()) {
        const QString host = QLatin1String("s3." + region + ".amazonaws.com"
                                           + (region.startsWith("cn-") ? ".cn" : ""));
        // Amazon's certificate covers no name with a further dot.
        return matchesWhole(bucket, "[-a-z0-9]+")
                   ? QStringLiteral("https://%1.%2/").arg(bucket, host)
                   : QStringLiteral("https://%2/%1/").arg(bucket, host);
    }
    QUrl url(endpoint.trimmed(), QUrl::StrictMode);
    if (!matchesWhole(url.scheme(), "https?") || url.host().isEmpty() || url.hasQuery()
        || url.hasFragment() || !url.userInfo().isEmpty())
        throw InputError(Tr::tr("the endpoint must be like https://host or http://host:9000"));
    if (url.adjusted(QUrl::StripTrailingSlash).path() == u'/' + bucket
        || url.host().startsWith(bucket + QLatin1String(".s3.")))
        throw InputError(Tr::tr("the endpoint names the bucket too, which would become a part of "
                                "each key; leave it out there"));
    if (url.port() == (url.scheme() == u"https" ? 443 : 80))
        url.setPort(-1);
    return url.toString(QUrl::FullyEncoded).remove(QRegularExpression(QStringLiteral("/+$"))) + u'/'
           + bucket + u'/';
}

} // namespace

bool isS3Url(const QString &url)
{
    return url.trimmed().startsWith(kS3Scheme, Qt::CaseInsensitive);
}

S3Account s3AccountIn(const QProcessEnvironment &environment)
{
    return {firstSetOf(environment, {"AWS_ACCESS_KEY_ID"}).toUtf8(),
            firstSetOf(environment, {"AWS_SECRET_ACCESS_KEY"}).toUtf8(),
            firstSetOf(environment, {"AWS_SESSION_TOKEN"}).toUtf8(),
            firstSetOf(environment, {"AWS_REGION", "AWS_DEFAULT_REGION"}).toUtf8()};
}

QString s3EndpointIn(const QProcessEnvironment &environment)
{
    return firstSetOf(environment, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
}

void aimAtS3(Destination &destination, const QString &endpoint, S3Account account)
{
    const QString place = destination.url.trimmed().mid(kS3Scheme.size());
    const QString bucket = place.section(u'/', 0, 0);
    if (!matchesWhole(bucket, R"(\w[-.\w]{0,254})"))
        throw InputError(Tr::tr("the URL must be like s3://bucket/prefix. The store's host goes in "
                                "the endpoint"));
    if (account.region.isEmpty())
        account.region = "us-east-1";
    checkAccount(account);
    const QString prefix = keyPrefixOf(place.section(u'/', 1));
    destination.url = urlOfBucket(bucket, endpoint, account.region)
                      + QLatin1String(prefix.toUtf8().toPercentEncoding("/") + "{name}");
    destination.bucket = bucket;
    destination.keyPrefix = place.section(u'/', 1).toUtf8();
    destination.protocol = Protocol::S3;
    destination.account = std::move(account);
    destination.allowsHttp2 = false;
}

QString whyNoS3Object(const Destination &destination, const QByteArray &name, qint64 size)
{
    constexpr qsizetype kMaxKeyBytes = 1024;
    if (QString::fromUtf8(name).toUtf8() != name)
        return Tr::tr("its name is not UTF-8, which S3 needs");
    if (keyPrefixOf(QString::fromUtf8(destination.keyPrefix)).toUtf8().size() + name.size()
        > kMaxKeyBytes)
        return Tr::tr("its key would be longer than S3's limit of 1,024 bytes");
    if (size > kMaxS3PartBytes * kMaxParts)
        return Tr::tr("it is larger than S3's limit of %1")
            .arg(formatBytes(double{kMaxS3PartBytes * kMaxParts}));
    return {};
}

} // namespace qs
