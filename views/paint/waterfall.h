#pragma once

#include "frame.h"
#include "time_axis.h"
#include "trace.h"

namespace qs {

/// The part of a run that a waterfall shows.
struct WaterfallWindow
{
    bool bySlot = false;
    Time from{};
    Time to{};
    double firstRow = 0;
    double rows = 0; ///< None: all of them.
};

/// Where the rows and times of a waterfall lie in its area.
class WaterfallGeometry
{
public:
    WaterfallGeometry(const QRectF &area, const Trace &run, const WaterfallWindow &window);

    double y(double row) const { return axis.plot.top() + (row - firstRow) * rowHeight; }
    double rowAt(double y) const { return firstRow + (y - axis.plot.top()) / rowHeight; }
    /// The job in that row; or, by slot, the one that held the slot then.
    JobId jobAt(QPointF point, Time playhead) const;

    /// The time under `point`, if it is on the axis or on the playhead, or a drag has begun there.
    std::optional<Time> playheadAt(QPointF point, Time playhead, bool dragging) const;

    const Trace &trace;
    TimeAxis axis;
    QRectF timeLabels;
    bool bySlot;
    std::size_t rowCount;
    double firstRow;
    double rowsShown;
    double rowHeight;
};

void paintWaterfall(Canvas &canvas, const QRectF &area, const Trace &trace,
                    const WaterfallWindow &window, const Frame &frame);

} // namespace qs
