#include "quick_shapes.h"

#include <QPaintEngine>
#include <QThreadStorage>

#include <map>

namespace qs {
namespace {

constexpr std::size_t kMaxKept = 500;

/// A box with no straight edges, whose quarters are the corners of every larger one.
const QImage &cornersOf(int radius, int border, QRgb fill, QRgb outline)
{
    static QThreadStorage<std::map<std::tuple<int, int, QRgb, QRgb>, QImage>> perThread;
    auto &kept = perThread.localData();
    if (kept.size() > kMaxKept)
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

/// While it lives, the painter draws whole pixels of its device.
class InPixels
{
public:
    explicit InPixels(QPainter &painter) : m_painter(painter), m_world(painter.worldTransform())
    {
        const double ratio = painter.device()->devicePixelRatioF();
        from = m_world * QTransform::fromScale(ratio, ratio);
        painter.setWorldTransform(QTransform::fromScale(1 / ratio, 1 / ratio));
        painter.setRenderHint(QPainter::Antialiasing, false);
    }

    ~InPixels()
    {
        m_painter.setRenderHint(QPainter::Antialiasing, true);
        m_painter.setWorldTransform(m_world);
    }

    Q_DISABLE_COPY_MOVE(InPixels)

    QTransform from; ///< The painter's own units.

private:
    QPainter &m_painter;
    QTransform m_world;
};

} // namespace

bool paintQuickBox(QPainter &painter, const QRectF &area, double radius, const QColor &fill,
                   const QPen &outline)
{
    if (painter.paintEngine()->type() != QPaintEngine::Raster || outline.style() > Qt::DashLine)
        return false;

    const InPixels pixels(painter);
    const double reach = outline.style() == Qt::NoPen ? 0 : outline.widthF() / 2;
    const QRectF exact = pixels.from.mapRect(area.adjusted(-reach, -reach, reach, reach));
    const QRect box(exact.topLeft().toPoint(), exact.bottomRight().toPoint() - QPoint(1, 1));
    const int border = reach == 0 ? 0 : std::max(1, qRound(2 * reach * pixels.from.m11()));
    const int corner =
        std::min({qRound((radius + reach) * pixels.from.m11()), box.width() / 2, box.height() / 2});
    if (corner <= border)
        return false;

    const QImage &corners =
        cornersOf(corner, border, fill.isValid() ? fill.rgba() : 0, outline.color().rgba());
    const QRect core = box.adjusted(corner, corner, -corner, -corner);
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
    return true;
}

bool paintQuickTrack(QPainter &painter, const std::vector<QPointF> &corners, double radius,
                     double width, const QColor &colour)
{
    if (painter.paintEngine()->type() != QPaintEngine::Raster)
        return false;

    const InPixels pixels(painter);
    const int thickness = std::max(1, qRound(width * pixels.from.m11()));
    // The square that the line covers at each of its corners.
    std::vector<QRect> squares;
    squares.reserve(corners.size());
    for (const QPointF corner : corners)
        squares.emplace_back(
            (pixels.from.map(corner) - QPointF(thickness, thickness) / 2).toPoint(),
            QSize(thickness, thickness));
    const auto wayBetween = [](const QRect &from, const QRect &to) {
        return QPoint(std::clamp(to.x() - from.x(), -1, 1), std::clamp(to.y() - from.y(), -1, 1));
    };

    QRect before; // The bend at the start of the stretch in hand.
    for (std::size_t index = 1; index < squares.size(); ++index) {
        const QRect &last = squares[index - 1];
        const QRect &square = squares[index];
        const QRect &next = squares[std::min(index + 1, squares.size() - 1)];
        const QPoint inward = wayBetween(square, last) + wayBetween(square, next);
        const int room = std::min((last.topLeft() - square.topLeft()).manhattanLength(),
                                  (next.topLeft() - square.topLeft()).manhattanLength());
        const int outer =
            std::min(qRound(radius * pixels.from.m11()), room / 2) + (thickness + 1) / 2;
        QRect bend;
        if (outer > thickness && inward.x() != 0 && inward.y() != 0) {
            bend = square | square.translated(inward * (outer - thickness));
            painter.drawImage(
                bend.topLeft(), cornersOf(outer, thickness, 0, colour.rgba()),
                QRect(inward.x() > 0 ? 0 : outer, inward.y() > 0 ? 0 : outer, outer, outer));
        }
        for (const QRect &straight : QRegion(last | square) - std::exchange(before, bend) - bend)
            painter.fillRect(straight, colour);
    }
    return true;
}

bool paintQuickMark(QPainter &painter, QPointF centre, double reach, std::uint64_t name,
                    const std::function<void(QPainter &)> &paint)
{
    if (painter.paintEngine()->type() != QPaintEngine::Raster)
        return false;

    static QThreadStorage<std::map<std::tuple<std::uint64_t, double, double>, QImage>> perThread;
    auto &kept = perThread.localData();
    if (kept.size() > kMaxKept)
        kept.clear();
    const InPixels pixels(painter);
    const double scale = pixels.from.m11();
    const int half = qCeil(reach * scale);
    QImage &image = kept[{name, reach, scale}];
    if (image.isNull()) {
        image = QImage(2 * half, 2 * half, QImage::Format_ARGB32_Premultiplied);
        image.fill(Qt::transparent);
        QPainter onImage(&image);
        onImage.setRenderHint(QPainter::Antialiasing);
        onImage.setTransform({scale, 0, 0, scale, 1.0 * half, 1.0 * half});
        paint(onImage);
    }
    painter.drawImage(pixels.from.map(centre).toPoint() - QPoint(half, half), image);
    return true;
}

} // namespace qs
