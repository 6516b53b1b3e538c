#include "stage_grid.h"

#include <algorithm>

namespace qs {
namespace {

/// More would cost a frame its time, and tell the eye nothing.
constexpr int kMaxCells = 300;

int howManyFit(double length, double each, double gap)
{
    return std::max(1, static_cast<int>((length + gap) / (each + gap)));
}

} // namespace

CellSize numberCell(std::size_t jobs)
{
    const QString widest(std::max<qsizetype>(2, QString::number(jobs).size()), u'4');
    return {Look::Number, Canvas::widthOf(widest, kCellType) + 9, 20, 34, 4};
}

StageGrid::StageGrid(const QRectF &area, int count, std::span<const CellSize> sizes) : m_area(area)
{
    count = std::max(count, 1);
    for (const CellSize &size : sizes) {
        const int mostColumns = howManyFit(area.width(), size.minWidth, size.gap);
        const int mostRows = howManyFit(area.height(), size.minHeight, size.gap);
        const bool fits =
            count <= std::min(mostColumns * mostRows, kMaxCells) && size.minHeight <= area.height();
        if (!fits && &size != &sizes.back())
            continue;

        const double height = area.height() - (fits ? 0 : kFooterHeight);
        m_look = size.look;
        m_gap = size.gap;
        m_columns = mostColumns;
        if (fits && size.look <= Look::Row) {
            m_columns = (count + mostRows - 1) / mostRows;
        } else if (fits && size.look == Look::Number) { // Wider cells, while the rows hold them.
            const int roomy = howManyFit(area.width(), size.minWidth * 1.5, size.gap);
            m_columns = std::max(roomy, (count + mostRows - 1) / mostRows);
        }
        m_rows = fits ? (count + m_columns - 1) / m_columns
                      : std::min(howManyFit(height, size.minHeight, size.gap),
                                 std::max(1, kMaxCells / m_columns));
        m_cell = {(area.width() + m_gap) / m_columns - m_gap,
                  std::clamp((height + m_gap) / m_rows - m_gap, size.minHeight, size.maxHeight)};
        m_area.setHeight(m_rows * (m_cell.height() + m_gap) - m_gap + (fits ? 0 : kFooterHeight));
        return;
    }
}

QRectF StageGrid::cell(int index) const
{
    const int place = m_isReversed ? capacity() - 1 - index : index;
    const int row = place / m_columns;
    return {m_area.topLeft()
                + QPointF(place % m_columns * (m_cell.width() + m_gap),
                          row * (m_cell.height() + m_gap)),
            m_cell};
}

QRectF StageGrid::bounds() const
{
    return m_area;
}

QRectF StageGrid::footer() const
{
    return {m_area.left(), m_area.top() + m_rows * (m_cell.height() + m_gap) - m_gap + 1,
            m_area.width(), kFooterHeight};
}

void StageGrid::standOn(double bottom)
{
    m_area.moveBottom(bottom);
    m_isReversed = true;
}

} // namespace qs
