#pragma once

#include <QRectF>

#include <span>

namespace qs {

/// How much of a thing there is room to show.
enum class Look : std::uint8_t { Card, Chip, Number, Dot };

struct CellSize
{
    Look look;
    double minWidth;
    double minHeight;
    double maxHeight;
    double gap;
};

/// Equal cells in an area, as large as their number allows.
class StageGrid
{
public:
    /// Tries `sizes` in order. If even the last is too large, room is left for a line that says
    /// how many more there are.
    StageGrid(const QRectF &area, int count, std::span<const CellSize> sizes);

    Look look() const { return m_look; }
    int capacity() const { return m_columns * m_rows; }
    int columns() const { return m_columns; }
    /// Row by row from the left.
    QRectF cell(int index) const { return cell(index / m_columns, index % m_columns); }
    /// Column by column from the right, so that a queue's head is nearest to where it goes.
    QRectF cellFromRight(int index) const
    {
        return cell(index % m_rows, m_columns - 1 - index / m_rows);
    }
    /// Under the last row.
    QRectF footer() const;

private:
    QRectF cell(int row, int column) const;

    QRectF m_area;
    Look m_look = Look::Dot;
    int m_columns = 1;
    int m_rows = 1;
    QSizeF m_cell;
    double m_gap = 0;
};

} // namespace qs
