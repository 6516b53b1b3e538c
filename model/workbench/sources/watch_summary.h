#pragma once

#include "summary.h"
#include "trace.h"

#include <QString>

namespace qs {

/// A watch in one line: `58 ok, 2 failed · 70 attempts (10 injected) · peak 5 at once`.
QString watchFigures(const Trace &trace, const Summary &summary);

} // namespace qs
