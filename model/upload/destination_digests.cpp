#include "destination_digests.h"

#include "http_rules.h"

#include <QPasswordDigestor>

namespace qs {
namespace {

constexpr int kRoundsForPlace = 10'000;

QByteArray slowDigest(const QByteArrayList &parts, const QByteArray &salt, int rounds, int bytes)
{
    return QPasswordDigestor::deriveKeyPbkdf2(QCryptographicHash::Sha256, parts.join('\n'), salt,
                                              rounds, bytes)
        .toHex();
}

QByteArrayList factsOfPlace(const Destination &destination, HeaderTest isSecret)
{
    QUrl url = urlFor(destination, "{name}").adjusted(QUrl::RemovePassword);
    url.setPort(portOf(url));
    QByteArrayList details;
    for (const auto &[name, value] : destination.headers) {
        if (!isSecret(name) && name.toLower() != "proxy-authorization")
            details << name.toLower() + ':' + value;
    }
    for (const auto &[name, value] : destination.fields) {
        if (!isSigningField(name))
            details << name.toPercentEncoding() + '=' + value.toPercentEncoding();
    }
    std::ranges::sort(details);
    const QByteArray how = destination.protocol == Protocol::Tus ? "tus" : destination.method;
    return QByteArrayList{how, url.toEncoded(), destination.field.toUtf8().toPercentEncoding()}
           + details;
}

} // namespace

QByteArray digestOfPlace(const Destination &destination, HeaderTest isSecret)
{
    constexpr int kDigestBytes = 12;
    return slowDigest(factsOfPlace(destination, isSecret), "queuescope resume log", kRoundsForPlace,
                      kDigestBytes);
}

QByteArray keyOfPlace(const Destination &destination)
{
    constexpr int kKeyBytes = 32;
    return slowDigest(factsOfPlace(destination, isCredential), "queuescope unfinished uploads",
                      kRoundsForPlace, kKeyBytes);
}

QByteArrayList credentialsOf(const Destination &destination, HeaderTest isSecret)
{
    QByteArrayList credentials;
    if (const QString password = urlFor(destination, {}).password(); !password.isEmpty())
        credentials << "password:" + password.toUtf8();
    for (const auto &[name, value] : destination.headers) {
        if (isSecret(name))
            credentials << name.toLower() + ':' + value;
    }
    for (const auto &[name, value] : destination.fields) {
        if (isSigningField(name))
            credentials << name + '=' + value;
    }
    if (!destination.account.keyId.isEmpty())
        credentials << "access key:" + destination.account.keyId;
    std::ranges::sort(credentials);
    return credentials;
}

// Long enough to tell two accounts apart, and so short that countless secrets share it.
QByteArray digestOfCredentials(const QByteArrayList &credentials, const QByteArray &salt)
{
    constexpr int kRounds = 100'000;
    constexpr int kDigestBytes = 4;
    return credentials.isEmpty() ? "none" : slowDigest(credentials, salt, kRounds, kDigestBytes);
}

} // namespace qs
