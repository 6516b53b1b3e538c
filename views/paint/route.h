#pragma once

#include "canvas.h"

#include <vector>

namespace qs {

/// A way along the tracks: level and upright stretches with rounded corners.
class Route
{
public:
    Route() = default;
    explicit Route(std::vector<QPointF> corners, double cornerRadius = 12);

    /// The same from a point of its first stretch on.
    Route from(QPointF point) const;

    double length() const { return m_distances.back(); }
    QPointF pointAt(double distance) const;
    /// How far along it turns back on itself; 0 if it never does.
    double turnsBackAt() const { return m_turnsBackAt; }
    void paint(Canvas &canvas, double width, const QColor &colour) const;

private:
    void add(QPointF point);

    std::vector<QPointF> m_corners;
    double m_cornerRadius = 0;
    std::vector<QPointF> m_points;
    std::vector<double> m_distances; ///< From the start, for each point.
    double m_turnsBackAt = 0;
};

} // namespace qs
