#pragma once

#include "input_error.h"
#include "timebase.h"

#include <QUrl>

namespace qs {

/// Where files go, and how. It may hold secrets, so it is no part of a scenario and is never saved.
struct Destination
{
    QString url; ///< May hold `{name}`. Empty: the embedded server.
    QByteArray method = "POST";
    QString field; ///< Empty: the body is the file. Otherwise it is a form with this field.
    QList<std::pair<QByteArray, QByteArray>> headers;
    QString caFile;
    bool makesFolders = false; ///< With WebDAV's MKCOL.
    bool detectsType = false;  ///< A body that is no form has the file's own media type.
    Time stallTimeout = std::chrono::seconds(60);

    /// In any letter case.
    qsizetype countOfHeader(const QByteArray &name) const;
};

/// Splits `Name: value`. Throws an `InputError`, which never quotes the value.
std::pair<QByteArray, QByteArray> parseHeader(const QString &line);
/// Throws an `InputError`, which never quotes the URL.
void checkDestination(const Destination &destination);

/// Whether each file gets a URL of its own.
bool urlHoldsName(const Destination &destination);

/// The URL with `name` in the place of `{name}`.
QUrl urlFor(const Destination &destination, const QByteArray &name);
/// `https://example.org:8443`, with no credentials, path or query. Empty for the embedded server.
QString shownHost(const Destination &destination);
bool isLoopback(const QUrl &url);
bool leavesMachine(const Destination &destination);

} // namespace qs
