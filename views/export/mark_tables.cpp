#include "mark_tables.h"

#include "json.h"

namespace qs {
namespace {

std::string tenths(double value)
{
    const long whole = std::lround(std::abs(value) * 10);
    return (value < 0 && whole > 0 ? "-" : "") + std::to_string(whole / 10)
           + (whole % 10 == 0 ? std::string() : '.' + std::to_string(whole % 10));
}

std::string pathData(const QPainterPath &path)
{
    constexpr std::array kLetters{'M', 'L', 'C', ' '};
    std::string data = "\"";
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        data += kLetters.at(element.type) + tenths(element.x) + ' ' + tenths(element.y);
    }
    return data + '"';
}

std::string colourJson(const QColor &colour)
{
    if (!colour.isValid())
        return R"("")";
    return '"'
           + (colour.name() + QStringLiteral("%1").arg(colour.alpha(), 2, 16, QLatin1Char('0')))
                 .toStdString()
           + '"';
}

} // namespace

int MarkTables::add(const Mark &mark)
{
    std::string style = '[' + colourJson(mark.fill);
    if (mark.isText()) {
        const QString font = QStringLiteral("%1 %2px").arg(mark.weight).arg(mark.pixels);
        return add(
            dumpJson({mark.text.toStdString(), font.toStdString(), std::ceil(mark.textWidth)}),
            style + ']', mark.baseline);
    }
    if (mark.stroke.isValid()) {
        std::string dashes;
        for (const double length : mark.dashes)
            dashes += (dashes.empty() ? "" : ",") + tenths(length);
        style +=
            ',' + colourJson(mark.stroke) + ',' + tenths(mark.strokeWidth) + ",[" + dashes + ']';
    }
    const QPointF origin = mark.path.elementAt(0);
    return add(pathData(mark.path.translated(-origin)), style + ']', origin);
}

int MarkTables::indexIn(Table &table, std::string json)
{
    const auto [entry, isNew] = table.indexes.try_emplace(std::move(json), table.indexes.size());
    if (isNew) {
        table.list += (table.list.empty() ? "" : ",") + entry->first;
        m_bytes += entry->first.size() + 1;
    }
    return entry->second;
}

int MarkTables::add(std::string shape, std::string style, QPointF at)
{
    const int shapeIndex = indexIn(m_shapes, std::move(shape));
    const int styleIndex = indexIn(m_styles, std::move(style));
    return indexIn(m_marks, '[' + std::to_string(shapeIndex) + ',' + std::to_string(styleIndex)
                                + ',' + tenths(at.x()) + ',' + tenths(at.y()) + ']');
}

int MarkTables::addTarget(std::uint32_t job, const QRectF &place)
{
    std::string mark = "[-1," + std::to_string(job);
    for (const double figure : {place.x(), place.y(), place.width(), place.height()})
        mark += ',' + tenths(figure);
    return indexIn(m_marks, mark + ']');
}

std::string MarkTables::json() const
{
    return R"("shapes":[)" + m_shapes.list + R"(],"styles":[)" + m_styles.list + R"(],"marks":[)"
           + m_marks.list + ']';
}

} // namespace qs
