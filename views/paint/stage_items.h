#pragma once

#include "stage_layout.h"

namespace qs {

double cornerOf(const QRectF &place, Look look);

/// The places that are taken, each in as much detail as fits. `plan` is for the levels that
/// hold a token, which a fleet has none of.
void paintStageItems(Canvas &canvas, const Trace &trace, const StageLayout &layout, Time moment,
                     const StagePlan *plan = nullptr);
/// The stream and the tokens, over all else; and a ring around what is selected or pointed at.
void paintStageTokens(Canvas &canvas, const StageLayout &layout, const Frame &frame);

} // namespace qs
