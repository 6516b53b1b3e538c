#pragma once

#include "program.h"

#include <QString>

namespace qs {

/// With a permit to run. Throws an `InputError`.
Program loadProgram(const QString &path);

} // namespace qs
