#pragma once

#include "canvas.h"

#include <span>

namespace qs {

/// The level of detail that there is room for.
enum class Look : std::uint8_t {
    Lane,      ///< Its name over a bar, along which its token rides.
    Row,       ///< Its token or a ring, and then its name.
    TokenOnly, ///< Its token alone.
    Number,
    Dot,
};

struct CellSize
{
    Look look;
    double minWidth;
    double minHeight;
    double maxHeight;
    double gap;
};

inline constexpr CellSize kLargeDotCell{Look::Dot, 13, 13, 13, 3};
inline constexpr CellSize kDotCell{Look::Dot, 9, 9, 9, 3};
inline constexpr Type kCellType{12};

/// Wide enough for the number of any of so many jobs.
CellSize numberCell(std::size_t jobs);

/// Equal cells in an area, as large as their number allows.
class StageGrid
{
public:
    static constexpr double kFooterHeight = 18;

    /// With no cells, for a part that the scenario does not use.
    StageGrid() = default;
    /// Tries `sizes` in order. If even the last is too large, room is left for a line that says
    /// how many more there are.
    StageGrid(const QRectF &area, int count, std::span<const CellSize> sizes);

    bool isUsed() const { return capacity() > 0; }
    Look look() const { return m_look; }
    int capacity() const { return m_columns * m_rows; }
    int columns() const { return m_columns; }
    int rows() const { return m_rows; }
    /// Row by row from the top left.
    QRectF cell(int index) const;
    /// All cells and, if they are too few, the footer.
    QRectF bounds() const;
    /// Under the last row.
    QRectF footer() const;

    /// Moves it down to `bottom`, and has the cells count from the bottom right.
    void standOn(double bottom);

private:
    QRectF m_area;
    Look m_look = Look::Dot;
    int m_columns = 0;
    int m_rows = 0;
    QSizeF m_cell;
    double m_gap = 0;
    bool m_isReversed = false;
};

} // namespace qs
