#pragma once

#include "drawing_recorder.h"

#include <string>
#include <unordered_map>

namespace qs {

/// Marks as JSON, for a browser to draw again. What recurs from one picture to the next is kept
/// once.
///
/// A mark is `[shape, style, x, y]`. A shape is an SVG path, or `[text, font, width]`. A style is
/// `[fill, stroke, width, dashes]`, where an empty colour is none.
class MarkTables
{
public:
    /// Both return the index of the mark.
    int add(const Mark &mark);
    /// A mark that draws nothing: `[-1, job, x, y, width, height]`.
    int addTarget(std::uint32_t job, const QRectF &place);

    std::size_t bytes() const { return m_bytes; }
    /// The members `shapes`, `styles` and `marks` of a JSON object.
    std::string json() const;

private:
    struct Table
    {
        std::unordered_map<std::string, int> indexes;
        std::string list;
    };

    int indexIn(Table &table, std::string json);
    int add(std::string shape, std::string style, QPointF at);

    Table m_shapes;
    Table m_styles;
    Table m_marks;
    std::size_t m_bytes = 0;
};

} // namespace qs
