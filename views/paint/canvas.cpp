#include "canvas.h"

#include <QPainterPath>

namespace qs {
namespace {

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
    return QFontMetricsF(themeFont(type.pixels, type.weight)).horizontalAdvance(string);
}

double Canvas::text(const QRectF &area, const QString &string, Type type, const QColor &colour,
                    Qt::Alignment alignment)
{
    const QFont font = themeFont(type.pixels, type.weight);
    const QFontMetricsF metrics(font);
    QString shown = string;
    double width = metrics.horizontalAdvance(shown);
    if (width > area.width() + 0.5) {
        shown = metrics.elidedText(string, Qt::ElideRight, area.width());
        width = metrics.horizontalAdvance(shown);
    }
    const double slack = area.width() - width;
    const double indent = alignment & Qt::AlignRight     ? slack
                          : alignment & Qt::AlignHCenter ? slack / 2
                                                         : 0;
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(QPointF(area.left() + indent, area.center().y() + metrics.capHeight() / 2),
                     shown);
    return width;
}

void Canvas::box(const QRectF &area, double radius, const QColor &fill, const QPen &outline)
{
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

void Canvas::ring(QPointF centre, double radius, double fraction, const Hue &hue)
{
    constexpr int kFullTurn = 360 * 16;
    const QRectF square(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    const double width = std::max(2.0, radius / 3.2);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(trackOf(hue), width));
    painter.drawEllipse(square);
    painter.setPen(QPen(hue.strong, width, Qt::SolidLine, Qt::FlatCap));
    painter.drawArc(square, kFullTurn / 4, -qRound(fraction * kFullTurn));
}

void Canvas::glyph(Glyph glyph, QPointF centre, double radius, const QColor &colour)
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPath(QTransform(radius, 0, 0, radius, centre.x(), centre.y()).map(pathOf(glyph)));
}

} // namespace qs
