#pragma once

#include "canvas.h"
#include "stage_plan.h"

namespace qs {

/// One line at the foot of the stage: a label, a picture of a count, and what that means.
void paintStageMeter(Canvas &canvas, const Trace &trace, StagePart part, const QRectF &area,
                     Time moment);

} // namespace qs
