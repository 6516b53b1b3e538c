#pragma once

#include "invocation.h"

namespace qs::test {

/// Leaves `key.pem` and `cert.pem`, for 127.0.0.1, in `folder`. Returns whether it could.
inline bool makeCertificate(const QString &folder)
{
    const QString line =
        QStringLiteral("cd %1; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
                       "-nodes -keyout key.pem -out cert.pem -subj /CN=test "
                       "-addext subjectAltName=IP:127.0.0.1");
    return Invocation(line.arg(folder)).finish() == 0;
}

} // namespace qs::test
