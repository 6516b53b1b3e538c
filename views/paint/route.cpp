#include "route.h"

#include "quick_shapes.h"

#include <QLineF>

#include <algorithm>

namespace qs {

Route::Route(std::vector<QPointF> corners, double cornerRadius)
    : m_corners(std::move(corners)), m_cornerRadius(cornerRadius)
{
    constexpr int kStepsInCorner = 5;
    m_corners.erase(std::unique(m_corners.begin(), m_corners.end()), m_corners.end());
    add(m_corners.front());
    for (std::size_t index = 1; index + 1 < m_corners.size(); ++index) {
        const QPointF corner = m_corners[index];
        const QLineF back(corner, m_corners[index - 1]);
        const QLineF on(corner, m_corners[index + 1]);
        const double cosine =
            (back.dx() * on.dx() + back.dy() * on.dy()) / back.length() / on.length();
        if (std::abs(cosine) > 0.99) {
            add(corner);
            if (cosine > 0)
                m_turnsBackAt = length();
            continue;
        }
        const double radius = std::min({cornerRadius, back.length() / 2, on.length() / 2});
        const QPointF from = back.pointAt(radius / back.length());
        const QPointF to = on.pointAt(radius / on.length());
        for (int step = 0; step <= kStepsInCorner; ++step) {
            const double share = 1.0 * step / kStepsInCorner;
            add(QLineF(QLineF(from, corner).pointAt(share), QLineF(corner, to).pointAt(share))
                    .pointAt(share));
        }
    }
    add(m_corners.back());
}

Route Route::from(QPointF point) const
{
    std::vector<QPointF> corners = m_corners;
    corners.front() = point;
    return Route(std::move(corners), m_cornerRadius);
}

void Route::add(QPointF point)
{
    m_distances.push_back(m_points.empty() ? 0
                                           : length() + QLineF(m_points.back(), point).length());
    m_points.push_back(point);
}

QPointF Route::pointAt(double distance) const
{
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(m_distances, distance)
                                               - m_distances.begin());
    if (next == 0 || next == m_points.size())
        return next == 0 ? m_points.front() : m_points.back();
    return QLineF(m_points[next - 1], m_points[next])
        .pointAt((distance - m_distances[next - 1]) / (m_distances[next] - m_distances[next - 1]));
}

void Route::paint(Canvas &canvas, double width, const QColor &colour) const
{
    if (paintQuickTrack(canvas.painter, m_corners, m_cornerRadius, width, colour))
        return;
    canvas.painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    canvas.painter.drawPolyline(m_points.data(), static_cast<int>(m_points.size()));
}

} // namespace qs
