#pragma once

#include "canvas.h"
#include "stage_layout.h"

namespace qs {

void paintStageItem(Canvas &canvas, const Trace &trace, const StageItem &item, Time moment,
                    Position position);

} // namespace qs
