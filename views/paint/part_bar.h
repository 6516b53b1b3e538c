#pragma once

#include "canvas.h"
#include "part_states.h"

namespace qs {

/// A job's body as a bar, in which each part shows whether it is sent, in flight, failed or
/// waiting.
void paintPartBar(Canvas &canvas, const QRectF &bar, const PartStates &parts);

} // namespace qs
