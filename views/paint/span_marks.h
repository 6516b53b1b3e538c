#pragma once

#include "canvas.h"
#include "spans.h"

namespace qs {

/// Draws a span over `box`, which is as high as its row. Each kind of wait has its own stroke, so
/// that they differ without colour too.
void paintSpan(Canvas &canvas, const QRectF &box, Doing doing, Status status);

/// Names the marks that a waterfall of these traces can hold.
void paintSpanLegend(Canvas &canvas, const QRectF &area, const std::vector<const Trace *> &traces,
                     bool bySlot, Qt::Alignment side);

} // namespace qs
