#pragma once

#include "destination.h"

namespace qs {

/// Whether the URL's query has the signature of S3 or of Google Cloud Storage.
bool isPresigned(const Destination &destination);
/// Throws an `InputError` if the request cannot be the one that was signed.
void checkPresignedUrl(const Destination &destination);
/// The path and query as they were typed, which a signature may cover; empty for any other URL.
QByteArray signedTargetOf(const Destination &destination);

} // namespace qs
