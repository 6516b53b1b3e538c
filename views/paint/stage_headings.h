#pragma once

#include "stage_plan.h"

namespace qs {

/// Why the queue is blocked; `Open` if nobody waits.
Gate gateAt(const Trace &trace, const Frame &frame);

/// The name and the count over each part of the stage.
void paintStageHeadings(Canvas &canvas, const Trace &trace, const StagePlan &plan,
                        const Frame &frame);

} // namespace qs
