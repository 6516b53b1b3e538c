#include "quick_box.h"

#include <QPaintEngine>

#include <map>

namespace qs {
namespace {

/// A box with no straight edges, whose quarters are the corners of every larger one.
const QImage &cornersOf(int radius, int border, QRgb fill, QRgb outline)
{
    constexpr std::size_t kMostKept = 500;
    thread_local std::map<std::tuple<int, int, QRgb, QRgb>, QImage> kept;
    if (kept.size() > kMostKept)
        kept.clear();
    QImage &image = kept[{radius, border, fill, outline}];
    if (!image.isNull())
        return image;

    image = QImage(2 * radius, 2 * radius, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border > 0 ? QPen(QColor::fromRgba(outline), border) : QPen(Qt::NoPen));
    painter.setBrush(QColor::fromRgba(fill));
    const double inset = border / 2.0;
    painter.drawEllipse(QRectF(image.rect()).adjusted(inset, inset, -inset, -inset));
    return image;
}

/// Divides an edge into gaps and dashes of about `dash`, with a gap at each end, since the corners
/// are solid. With a `dash` of 0 it is one line.
template <typename Paint>
void alongEdge(int length, int dash, const Paint &paint)
{
    const int pieces = dash == 0 ? 1 : length / dash / 2 * 2 + 1;
    for (int piece = 0; piece < pieces; ++piece) {
        const auto start = [&](std::int64_t index) {
            return static_cast<int>(index * length / pieces);
        };
        paint(start(piece), start(piece + 1) - start(piece), dash == 0 || piece % 2 == 1);
    }
}

} // namespace

bool paintQuickBox(QPainter &painter, const QRectF &area, double radius, const QColor &fill,
                   const QPen &outline)
{
    if (painter.paintEngine()->type() != QPaintEngine::Raster || outline.style() > Qt::DashLine)
        return false;

    const QTransform world = painter.worldTransform();
    const double ratio = painter.device()->devicePixelRatioF();
    const QTransform toPixels = world * QTransform::fromScale(ratio, ratio);
    const double reach = outline.style() == Qt::NoPen ? 0 : outline.widthF() / 2;
    const QRectF exact = toPixels.mapRect(area.adjusted(-reach, -reach, reach, reach));
    const QRect box(exact.topLeft().toPoint(), exact.bottomRight().toPoint() - QPoint(1, 1));
    const int border = reach == 0 ? 0 : std::max(1, qRound(2 * reach * toPixels.m11()));
    const int corner =
        std::min({qRound((radius + reach) * toPixels.m11()), box.width() / 2, box.height() / 2});
    if (corner <= border)
        return false;

    const QImage &corners =
        cornersOf(corner, border, fill.isValid() ? fill.rgba() : 0, outline.color().rgba());
    const QRect core = box.adjusted(corner, corner, -corner, -corner);
    painter.setWorldTransform(QTransform::fromScale(1 / ratio, 1 / ratio));
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const bool right : {false, true}) {
        for (const bool low : {false, true}) {
            painter.drawImage(
                QPoint(right ? core.right() + 1 : box.left(), low ? core.bottom() + 1 : box.top()),
                corners, QRect(right ? corner : 0, low ? corner : 0, corner, corner));
        }
    }
    const auto paint = [&](int x, int y, int width, int height, const QColor &colour) {
        if (width > 0 && height > 0 && colour.isValid())
            painter.fillRect(x, y, width, height, colour);
    };
    const int rim = corner - border;
    paint(box.left() + border, core.top(), box.width() - 2 * border, core.height(), fill);
    paint(core.left(), box.top() + border, core.width(), rim, fill);
    paint(core.left(), core.bottom() + 1, core.width(), rim, fill);
    const int dash = outline.style() == Qt::DashLine ? 4 * border : 0;
    alongEdge(core.width(), dash, [&](int from, int length, bool inked) {
        for (const int y : {box.top(), box.bottom() + 1 - border})
            paint(core.left() + from, y, length, border, inked ? outline.color() : fill);
    });
    alongEdge(core.height(), dash, [&](int from, int length, bool inked) {
        for (const int x : {box.left(), box.right() + 1 - border})
            paint(x, core.top() + from, border, length, inked ? outline.color() : fill);
    });
    painter.setRenderHint(QPainter::Antialiasing, true);
    painter.setWorldTransform(world);
    return true;
}

} // namespace qs
