#pragma once

#include "status.h"

#include <QString>

namespace qs {

/// Why a file was not uploaded: `the server answered 413: the file is too large for it`.
QString explainUploadStatus(Status status);

} // namespace qs
