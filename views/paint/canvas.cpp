#include "canvas.h"

#include "quick_shapes.h"

#include <QCache>
#include <QGlyphRun>
#include <QPaintEngine>
#include <QPainterPath>
#include <QRegularExpression>
#include <QTextLayout>
#include <QThreadStorage>

namespace qs {
namespace {

struct Shaped
{
    QList<QGlyphRun> glyphs;
    double width = 0;
    double ascent = 0;
};

// Shaping costs more than drawing, and most of a frame's words were in the frame before.
Shaped shape(const QString &string, Type type)
{
    static QThreadStorage<QCache<std::pair<QString, int>, Shaped>> perThread;
    auto &kept = perThread.localData();
    kept.setMaxCost(1500);
    const std::pair key(string, type.pixels * 1000 + type.weight);
    if (const Shaped *found = kept.object(key))
        return *found;

    QTextLayout layout(string, themeFont(type.pixels, type.weight));
    layout.setCacheEnabled(true);
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();
    const double width = string.endsWith(u' ') ? line.cursorToX(static_cast<int>(string.size()))
                                               : line.horizontalAdvance();
    Shaped shaped{layout.glyphRuns(), width, line.ascent()};
    kept.insert(key, new Shaped(shaped));
    return shaped;
}

QColor trackOf(const Hue &hue)
{
    return blend(hue.wash, hue.strong, 0.2);
}

// Within the square from -1 to 1.
QPainterPath pathOf(Glyph glyph)
{
    QPainterPath path;
    const auto stroke = [&](std::initializer_list<QPointF> points) {
        path.addPolygon(QPolygonF(QList<QPointF>(points)));
    };
    switch (glyph) {
    case Glyph::Tick:
        stroke({{-1, 0.1}, {-0.3, 0.8}, {1, -0.7}});
        break;
    case Glyph::Cross:
        stroke({{-0.8, -0.8}, {0.8, 0.8}});
        stroke({{0.8, -0.8}, {-0.8, 0.8}});
        break;
    case Glyph::Barred:
        path.addEllipse(QPointF(), 1.1, 1.1);
        stroke({{0.75, -0.75}, {-0.75, 0.75}});
        break;
    case Glyph::Upload:
        stroke({{0, 0.4}, {0, -1}});
        stroke({{-0.6, -0.4}, {0, -1}, {0.6, -0.4}});
        stroke({{-1, 0.4}, {-1, 1}, {1, 1}, {1, 0.4}});
        break;
    case Glyph::Plus:
        stroke({{0, -1}, {0, 1}});
        [[fallthrough]];
    case Glyph::Minus:
        stroke({{-1, 0}, {1, 0}});
        break;
    case Glyph::ChevronRight:
        stroke({{-0.5, -1}, {0.5, 0}, {-0.5, 1}});
        break;
    case Glyph::ChevronDown:
        stroke({{-1, -0.5}, {0, 0.5}, {1, -0.5}});
        break;
    case Glyph::StepBack:
    case Glyph::StepOn: {
        const double way = glyph == Glyph::StepOn ? 1 : -1;
        stroke({{-0.9 * way, -1}, {0.1 * way, 0}, {-0.9 * way, 1}});
        stroke({{0.9 * way, -1}, {0.9 * way, 1}});
        break;
    }
    case Glyph::Restart:
        path.arcMoveTo(QRectF(-1.2, -1.2, 2.4, 2.4), 195);
        path.arcTo(QRectF(-1.2, -1.2, 2.4, 2.4), 195, 310);
        stroke({{-1.15, -1.35}, {-1.15, -0.5}, {-0.3, -0.5}});
        break;
    }
    return path;
}

} // namespace

Canvas::Canvas(QPainter &target, const Theme &colours) : painter(target), theme(colours)
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
}

double Canvas::widthOf(const QString &string, Type type)
{
    return string.isEmpty() ? 0 : shape(string, type).width;
}

Type Canvas::typeToFit(const QString &string, Type type, double width)
{
    return widthOf(string, type) <= width
               ? type
               : Type{std::max(std::min(11, type.pixels), type.pixels - 2), type.weight};
}

double Canvas::text(const QRectF &area, const QString &string, Type type, const QColor &colour,
                    Qt::Alignment alignment)
{
    constexpr double kCapHeight = 0.73; // Of the font's size.
    const QFont font = themeFont(type.pixels, type.weight);
    const bool fits = widthOf(string, type) <= area.width() + 0.5;
    const QString shown =
        fits ? string : QFontMetricsF(font).elidedText(string, Qt::ElideMiddle, area.width());
    if (shown.isEmpty())
        return 0;
    const Shaped shaped = shape(shown, type);
    const double slack = area.width() - shaped.width;
    const double indent = alignment & Qt::AlignRight     ? slack
                          : alignment & Qt::AlignHCenter ? slack / 2
                                                         : 0;
    const QPointF baseline(area.left() + indent, area.center().y() + type.pixels * kCapHeight / 2);
    if (noteText)
        noteText(
            painter.transform().mapRect(QRectF(baseline.x(), area.center().y() - type.pixels * 0.7,
                                               shaped.width, type.pixels * 1.4)),
            string);
    painter.setPen(colour);
    if (painter.paintEngine()->type() == QPaintEngine::Raster) {
        for (const QGlyphRun &run : shaped.glyphs)
            painter.drawGlyphRun(baseline - QPointF(0, shaped.ascent), run);
    } else { // As text, which an SVG or a PDF keeps searchable.
        painter.setFont(font);
        painter.drawText(baseline, shown);
    }
    return shaped.width;
}

void Canvas::twoLines(const QRectF &area, const QString &string, Type type, const QColor &colour)
{
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QTextLayout layout(string, themeFont(type.pixels, type.weight));
    layout.setTextOption(wrapping);
    layout.beginLayout();
    QTextLine first = layout.createLine();
    first.setLineWidth(area.width());
    layout.endLayout();
    const QString rest = string.mid(first.textLength());
    const double offset = rest.isEmpty() ? 0 : 0.62 * type.pixels;
    text(area.translated(0, -offset), string.left(first.textLength()).trimmed(), type, colour);
    text(area.translated(0, offset), rest, type, colour);
}

double Canvas::firstThatFits(const QRectF &area, const QStringList &forms, Type type,
                             const QColor &colour, Qt::Alignment alignment)
{
    for (const QString &form : forms) {
        if (widthOf(form, type) <= area.width())
            return text(area, form, type, colour, alignment);
    }
    return 0;
}

double Canvas::clauses(const QRectF &area, const QString &string, Type type, const QColor &colour,
                       Qt::Alignment alignment)
{
    static const QRegularExpression separator(QStringLiteral("( ·|[,;:]) "));
    type = typeToFit(string, type, area.width());
    QString shown = string;
    while (!shown.isEmpty() && widthOf(shown, type) > area.width())
        shown.truncate(shown.lastIndexOf(separator));
    return text(area, shown, type, colour, alignment);
}

void Canvas::box(const QRectF &area, double radius, const QColor &fill, const QPen &outline)
{
    if (paintQuickBox(painter, area, radius, fill, outline))
        return;
    painter.setPen(outline);
    painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    painter.drawRoundedRect(area, radius, radius);
}

void Canvas::fill(const QRectF &area, const QColor &colour)
{
    if (area.isEmpty())
        return;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(area, colour);
    painter.setRenderHint(QPainter::Antialiasing, true);
}

void Canvas::line(QPointF from, QPointF to, const QPen &pen)
{
    painter.setPen(pen);
    painter.drawLine(from, to);
}

void Canvas::bar(const QRectF &area, double fraction, const Hue &hue)
{
    const double radius = area.height() / 2;
    box(area, radius, trackOf(hue));
    if (fraction > 0)
        box({area.topLeft(), QSizeF(area.width() * std::min(fraction, 1.0), area.height())}, radius,
            hue.strong);
}

void Canvas::ring(QPointF centre, double radius, double fraction, const Hue &hue, double width)
{
    constexpr int kFullTurn = 360 * 16;
    const QRectF square(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    box(square, radius, {}, QPen(trackOf(hue), width));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(hue.strong, width, Qt::SolidLine, Qt::FlatCap));
    painter.drawArc(square, kFullTurn / 4, -qRound(fraction * kFullTurn));
}

void Canvas::glyph(Glyph glyph, QPointF centre, double radius, const QColor &colour)
{
    const auto paintAt = [&](QPainter &target, QPointF at) {
        target.strokePath(QTransform(radius, 0, 0, radius, at.x(), at.y()).map(pathOf(glyph)),
                          QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    };
    const std::uint64_t name = std::uint64_t{colour.rgba()} << 8U | static_cast<unsigned>(glyph);
    if (!paintQuickMark(painter, centre, 1.4 * radius + 2, name,
                        [&](QPainter &image) { paintAt(image, {}); }))
        paintAt(painter, centre);
}

} // namespace qs
