#pragma once

#include "request_plan.h"

namespace qs {

bool isCurlCommand(const QString &text);

/// The request that a command would send, such as a browser's "Copy as cURL" gives. It reads the
/// files that the command names as data, and runs nothing. Throws an `InputError`, which never
/// quotes a value.
RequestPlan readCurlCommand(const QString &command);

} // namespace qs
