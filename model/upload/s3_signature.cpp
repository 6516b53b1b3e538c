#include "s3_signature.h"

#include <QMessageAuthenticationCode>

#include <map>

namespace qs {
namespace {

QByteArray hmacOf(const QByteArray &key, const QByteArray &message)
{
    return QMessageAuthenticationCode::hash(message, key, QCryptographicHash::Sha256);
}

QByteArray canonicalQuery(const QUrl &url)
{
    std::map<QByteArray, QByteArray> parameters;
    for (const QString &pair : url.query(QUrl::FullyEncoded).split(u'&', Qt::SkipEmptyParts))
        parameters[pair.section(u'=', 0, 0).toLatin1()] = pair.section(u'=', 1).toLatin1();
    QByteArrayList pairs;
    for (const auto &[name, value] : parameters)
        pairs << name + '=' + value;
    return pairs.join('&');
}

} // namespace

QByteArray sha256InHex(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

HttpHeaders signedForS3(const S3Account &account, const QByteArray &method, const QUrl &url,
                        HttpHeaders headers, const QByteArray &payloadHash, const QDateTime &now)
{
    const QByteArray moment = now.toUTC().toString(u"yyyyMMdd'T'HHmmss'Z'").toLatin1();
    if (!valueOfHeader(headers, "Host"))
        headers.emplace_back("Host", url.authority(QUrl::FullyEncoded).toLatin1());
    headers << HttpHeaders{{"X-Amz-Date", moment}, {"X-Amz-Content-Sha256", payloadHash}};
    if (!account.sessionToken.isEmpty())
        headers.emplace_back("X-Amz-Security-Token", account.sessionToken);

    // A repeated header is sent on one line.
    std::map<QByteArray, QByteArrayList> sorted;
    for (const auto &[name, value] : headers)
        sorted[name.toLower()] << value.simplified();
    QByteArray lines;
    QByteArrayList names;
    for (const auto &[name, values] : sorted) {
        lines += name + ':' + values.join(", ") + '\n';
        names << name;
    }
    const QByteArrayList request{method,
                                 url.path(QUrl::FullyEncoded).toLatin1(),
                                 canonicalQuery(url),
                                 lines,
                                 names.join(';'),
                                 payloadHash};

    const QByteArrayList scope{moment.left(8), account.region, "s3", "aws4_request"};
    QByteArray key = "AWS4" + account.secretKey;
    for (const QByteArray &step : scope)
        key = hmacOf(key, step);
    const QByteArray algorithm = "AWS4-HMAC-SHA256";
    const QByteArrayList toSign{algorithm, moment, scope.join('/'),
                                sha256InHex(request.join('\n'))};
    headers.emplace_back("Authorization",
                         algorithm + " Credential=" + account.keyId + '/' + scope.join('/')
                             + ", SignedHeaders=" + names.join(';')
                             + ", Signature=" + hmacOf(key, toSign.join('\n')).toHex());
    return headers;
}

} // namespace qs
