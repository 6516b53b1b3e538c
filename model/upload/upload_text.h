#pragma once

#include "status.h"

#include <QString>

namespace qs {

/// Why a file was not uploaded: `the server answered 413: the file is too large for it`. The
/// server's own `message` takes the place of what its status usually means.
QString explainUploadStatus(Status status, const QString &message = {});

} // namespace qs
