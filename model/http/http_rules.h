#pragma once

#include "status.h"
#include "timebase.h"

#include <QDateTime>
#include <QNetworkReply>

#include <optional>

// What the client makes of HTTP, apart from any socket.

namespace qs {

/// The wait that a `Retry-After` value asks for, in seconds or by a date; none if it is malformed.
std::optional<Time> parseRetryAfter(const QByteArray &value, const QDateTime &now);

quint16 portOf(const QUrl &url);
/// The value of an `Authorization` header.
QByteArray basicCredentials(const QString &user, const QString &password);
bool isLoopback(const QUrl &url);
bool isSameOrigin(const QUrl &one, const QUrl &other);

/// Where to send the body again; none if the redirect would drop the body, lead to a login page,
/// give up HTTPS, or take an upload off this machine that was meant to stay on it.
std::optional<QUrl> redirectTarget(const QUrl &from, int status, const QByteArray &location);

/// Why no answer came.
Status statusOfError(QNetworkReply::NetworkError error);

} // namespace qs
