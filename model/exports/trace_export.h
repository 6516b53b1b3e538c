#pragma once

#include "trace.h"

#include <QIODevice>

namespace qs {

/// Trace Event JSON, for Perfetto. What is still going on at `end` is cut off there.
void writeTraceEvents(QIODevice &device, const Trace &trace, Time end);

} // namespace qs
