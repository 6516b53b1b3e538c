#pragma once

#include "command.h"

#include <QString>

namespace qs {

/// `set the limit to 4`
QString actionText(const Action &action);

} // namespace qs
