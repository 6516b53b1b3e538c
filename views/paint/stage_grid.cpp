#include "stage_grid.h"

#include <algorithm>

namespace qs {
namespace {

constexpr double kFooterHeight = 18;
/// More would cost a frame its time, and tell the eye nothing.
constexpr int kMostCells = 300;

int howManyFit(double length, double each, double gap)
{
    return std::max(1, static_cast<int>((length + gap) / (each + gap)));
}

} // namespace

StageGrid::StageGrid(const QRectF &area, int count, std::span<const CellSize> sizes) : m_area(area)
{
    count = std::max(count, 1);
    for (const CellSize &size : sizes) {
        const int mostColumns = howManyFit(area.width(), size.minWidth, size.gap);
        const int mostRows = howManyFit(area.height(), size.minHeight, size.gap);
        const bool fits = count <= std::min(mostColumns * mostRows, kMostCells)
                          && size.minHeight <= area.height();
        if (!fits && &size != &sizes.back())
            continue;

        const double height = area.height() - (fits ? 0 : kFooterHeight);
        m_look = size.look;
        m_gap = size.gap;
        m_columns =
            size.look <= Look::Chip && fits ? (count + mostRows - 1) / mostRows : mostColumns;
        m_rows = fits ? (count + m_columns - 1) / m_columns
                      : std::min(howManyFit(height, size.minHeight, size.gap),
                                 std::max(1, kMostCells / m_columns));
        m_cell = {(area.width() + m_gap) / m_columns - m_gap,
                  std::clamp((height + m_gap) / m_rows - m_gap, size.minHeight, size.maxHeight)};
        return;
    }
}

QRectF StageGrid::cell(int row, int column) const
{
    return {m_area.topLeft()
                + QPointF(column * (m_cell.width() + m_gap), row * (m_cell.height() + m_gap)),
            m_cell};
}

QRectF StageGrid::footer() const
{
    return {m_area.left(), cell(m_rows - 1, 0).bottom() + 2, m_area.width(), kFooterHeight};
}

} // namespace qs
