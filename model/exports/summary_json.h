#pragma once

#include "json.h"
#include "summary.h"

namespace qs {

Json summaryToJson(const Summary &summary);

} // namespace qs
