#include "presigned_url.h"

#include <QRegularExpression>
#include <QUrlQuery>

namespace qs {
namespace {

QString parameterOf(const Destination &destination, const char *name)
{
    return QUrlQuery(urlFor(destination, {}))
        .queryItemValue(QLatin1String(name), QUrl::FullyDecoded);
}

} // namespace

bool isPresigned(const Destination &destination)
{
    const auto has = [&](const char *name) { return !parameterOf(destination, name).isEmpty(); };
    return parameterOf(destination, "X-Amz-Credential").endsWith(u"/s3/aws4_request")
           || has("X-Goog-Signature")
           || (has("AWSAccessKeyId") && has("Signature") && has("Expires"));
}

void checkPresignedUrl(const Destination &destination)
{
    static const QRegularExpression escaped(
        QStringLiteral(R"((\\&|\\u0026|&amp;)(X-Amz-|X-Goog-|Signature))"));
    if (const auto match = escaped.match(destination.url); match.hasMatch())
        throw InputError(
            Tr::tr("the presigned URL has %1 where it needs a plain &").arg(match.captured(1)));
    if (!parameterOf(destination, "X-Amz-Algorithm").isEmpty()
        && parameterOf(destination, "X-Amz-Signature").isEmpty())
        throw InputError(
            Tr::tr("the presigned URL lacks its X-Amz-Signature. In a shell, put it in "
                   "quotes, or it ends at the first &"));
    if (!isPresigned(destination))
        return;
    if (urlHoldsName(destination))
        throw InputError(
            Tr::tr("a presigned URL is signed for one object, so it cannot hold {name}"));
    const QString signedHeaders = parameterOf(destination, "X-Amz-SignedHeaders")
                                  + parameterOf(destination, "X-Goog-SignedHeaders");
    static const QRegularExpression word(QStringLiteral(R"(\A[-\w]{1,80}\z)"));
    for (const QString &name : signedHeaders.split(u';')) {
        const bool isGiven = name == u"host" || name == u"content-length"
                             || (name == u"content-type" && destination.detectsType)
                             || destination.countOfHeader(name.toLatin1()) > 0;
        if (!isGiven && name.contains(word)) {
            throw InputError(Tr::tr("the URL was signed with the header %1. Add that header, with "
                                    "the value that was signed")
                                 .arg(name));
        }
    }
}

QByteArray signedTargetOf(const Destination &destination)
{
    static const QRegularExpression target(QStringLiteral(R"(\A\w+://[^/?#]+(/[!"$-~]*)\z)"));
    return isPresigned(destination) ? target.match(destination.url.trimmed()).captured(1).toLatin1()
                                    : QByteArray();
}

} // namespace qs
