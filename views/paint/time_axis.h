#pragma once

#include "canvas.h"
#include "timebase.h"

namespace qs {

/// A span of time laid across a plot.
struct TimeAxis
{
    static constexpr double kHeight = 22;

    QRectF plot;
    Time from{};
    Time to{};

    /// Held within the plot.
    double x(Time moment) const;
    Time timeAt(double x) const;
    /// The time that so many units of width stand for; at least a microsecond.
    Time spanOf(double width) const;
};

/// The least of 1, 2, 5, 10, 20, ... (and tenths of them) that is no less than `value`.
double roundUpNicely(double value);

/// A round top for an axis that must reach `value`, without much room to spare.
double axisTop(double value);

/// Grid lines over the plot, and their times in the band `labels`, but for those that the
/// playhead's own would cover.
void paintTimeGrid(Canvas &canvas, const TimeAxis &axis, const QRectF &labels,
                   Time playhead = kNever);
/// A line over the plot; and, unless `labels` is null, the time in that band.
void paintPlayhead(Canvas &canvas, const TimeAxis &axis, Time moment, const QRectF &labels = {});

/// Views other than the stage grow their type with their width, by this factor.
double viewScale(QSizeF size, bool largeType);

} // namespace qs
