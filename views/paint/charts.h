#pragma once

#include "frame.h"
#include "time_axis.h"
#include "trace.h"

namespace qs {

/// Six charts over time, up to the playhead, and the distribution of latency.
void paintCharts(Canvas &canvas, const QRectF &area, const Trace &trace, const Frame &frame,
                 Time end);

/// The time under `point`, if that is in a chart over time.
std::optional<Time> chartTimeAt(const QRectF &area, QPointF point, Time end);

} // namespace qs
