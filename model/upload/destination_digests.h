#pragma once

#include "destination.h"

// How a resume log names a destination and its credentials without holding either. Each digest is
// slow to compute, since what it stands for may be a secret to guess at.

namespace qs {

using HeaderTest = bool (*)(const QByteArray &);

/// Of all that can say where a file ends up, but for credentials, which change while that stays.
QByteArray digestOfPlace(const Destination &destination, HeaderTest isSecret);
/// As that, but no digest in the log tells it.
QByteArray keyOfPlace(const Destination &destination);

QByteArrayList credentialsOf(const Destination &destination, HeaderTest isSecret);
QByteArray digestOfCredentials(const QByteArrayList &credentials, const QByteArray &salt);

} // namespace qs
