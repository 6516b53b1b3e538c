#pragma once

#include "status.h"
#include "timebase.h"

#include <QDateTime>
#include <QNetworkReply>

#include <optional>

// What the client makes of HTTP, apart from any socket.

namespace qs {

/// HTTP/1.1, so that a request has a connection to itself, and with redirects left to the caller.
QNetworkRequest plainRequest(const QUrl &url);

/// The wait that a `Retry-After` value asks for, in seconds or by a date; none if it is malformed.
std::optional<Time> parseRetryAfter(const QByteArray &value, const QDateTime &now);

quint16 portOf(const QUrl &url);
/// The value of an `Authorization` header.
QByteArray basicCredentials(const QString &user, const QString &password);
bool isSameOrigin(const QUrl &one, const QUrl &other);

/// Where to send the body again; none if the redirect would drop the body, lead to a login page,
/// give up HTTPS, or take an upload off this machine that was meant to stay on it.
std::optional<QUrl> redirectTarget(const QUrl &from, int status, const QByteArray &location);

/// Whether the server speaks a protocol for resumable uploads, and by that does not have the whole
/// body of the request as a finished file.
bool leavesUploadOpen(const QNetworkReply &reply);

/// Why no answer came.
Status statusOfError(QNetworkReply::NetworkError error);

} // namespace qs
