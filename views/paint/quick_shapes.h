#pragma once

#include <QPainter>

#include <functional>

namespace qs {

/// Draws a rounded box from four cached corners and plain fills, snapped to whole pixels. That is
/// several times faster than rasterising its outline, which would take most of a frame's time.
/// Returns false, having drawn nothing, for what it cannot do: vector output and dotted outlines.
bool paintQuickBox(QPainter &painter, const QRectF &area, double radius, const QColor &fill,
                   const QPen &outline);

/// The same for a line of level and upright stretches with rounded corners. Returns false, having
/// drawn nothing, for vector output.
bool paintQuickTrack(QPainter &painter, const std::vector<QPointF> &corners, double radius,
                     double width, const QColor &colour);

/// Draws a small mark from a cached image, which `paint` makes around the origin, within `reach`.
/// `name` tells it from other marks. Returns false, having drawn nothing, for vector output.
bool paintQuickMark(QPainter &painter, QPointF centre, double reach, std::uint64_t name,
                    const std::function<void(QPainter &)> &paint);

} // namespace qs
