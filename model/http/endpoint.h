#pragma once

#include "http_headers.h"
#include "input_error.h"

#include <QUrl>

namespace qs {

/// A server, and how to address it. It may hold secrets, so it is no part of a scenario and is
/// never saved.
struct Endpoint
{
    QString url; ///< May hold `{name}`. Empty: the embedded server.
    QByteArray method = "POST";
    HttpHeaders headers;
    QString caFile;
    bool allowsHttp2 = true;

    /// In any letter case.
    qsizetype countOfHeader(const QByteArray &name) const;
};

/// Splits `Name: value`. Throws an `InputError`, which never quotes the value.
std::pair<QByteArray, QByteArray> parseHeader(const QString &line);
/// Checks all but the method. Throws an `InputError`, which never quotes the URL.
void checkEndpoint(const Endpoint &endpoint);

/// The URL with `name` in the place of `{name}`.
QUrl urlFor(const Endpoint &endpoint, const QByteArray &name);
/// `https://example.org:8443`, with no credentials, path or query. Empty for the embedded server.
QString shownHost(const Endpoint &endpoint);
bool usesTls(const Endpoint &endpoint);
bool leavesMachine(const Endpoint &endpoint);

/// `Authorization` or `Cookie`.
bool isLogin(const QByteArray &header);
/// A login, or a header such as `X-API-Key` or `X-Auth-Token`.
bool isCredential(const QByteArray &header);
/// The passwords, tokens and signatures that requests carry, and that a server may quote back.
QStringList secretsOf(const Endpoint &endpoint);

} // namespace qs
