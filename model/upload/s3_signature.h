#pragma once

#include "destination.h"

#include <QDateTime>

namespace qs {

/// `headers` with those that Signature Version 4 adds, the last of which is `Authorization`. It
/// covers them all, and the URL, whose path and query must be encoded as S3 does it. `payloadHash`
/// is the body's SHA-256 in hex, or `UNSIGNED-PAYLOAD`.
HttpHeaders signedForS3(const S3Account &account, const QByteArray &method, const QUrl &url,
                        HttpHeaders headers, const QByteArray &payloadHash, const QDateTime &now);

QByteArray sha256InHex(const QByteArray &bytes);

} // namespace qs
