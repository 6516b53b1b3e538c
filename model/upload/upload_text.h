#pragma once

#include "status.h"

#include <QString>

namespace qs {

/// `8 MiB`, or `500,000 bytes`.
QString formatPartSize(std::int64_t bytes);

/// Whether it comes from an answer, which may have said more.
bool canHaveMessage(Status status);

/// Why a file was not uploaded: `the server answered 413: the file is too large for it`. The
/// server's own `message` takes the place of what its status usually means.
QString explainUploadStatus(Status status, const QString &message = {});

} // namespace qs
