#pragma once

#include "http_headers.h"

#include <QNetworkRequest>

namespace qs {

/// Qt keeps one line for each name, so the values of a repeated header are joined as HTTP allows.
void setJoinedHeaders(QNetworkRequest &request, const HttpHeaders &headers);

/// Whether Qt would send `url` with just this path and query, and a line for each of `headers`.
bool qtSendsUnchanged(const QUrl &url, const QByteArray &target, const HttpHeaders &headers);

/// Qt tidies a path and respells its escapes, which can name another resource or break a signature.
/// But it writes a method as it is given. So this makes a "method" of the whole request line and
/// the lines of repeated headers, and changes `request` so that the rest of Qt's own request line
/// becomes one more header. None of the arguments may hold a line break.
QByteArray methodWithExactHead(const QByteArray &method, const QByteArray &target,
                               const HttpHeaders &headers, QNetworkRequest &request);

} // namespace qs
