#include "drawing_recorder.h"

#include <QPaintEngine>

#include <cassert>

namespace qs {

class DrawingRecorder::Engine final : public QPaintEngine
{
public:
    explicit Engine(DrawingRecorder &recorder) : QPaintEngine(AllFeatures), m_recorder(recorder) {}

    bool begin(QPaintDevice * /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState & /*state*/) override {}
    void drawPixmap(const QRectF & /*to*/, const QPixmap & /*pixmap*/,
                    const QRectF & /*from*/) override
    {
        assert(!"the painters use no images on a device that is not one");
    }

    void drawPath(const QPainterPath &path) override { addPath(path, painter()->brush()); }

    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF *points, int count, PolygonDrawMode mode) override
    {
        QPainterPath path;
        path.addPolygon(QList<QPointF>(points, points + count));
        if (mode != PolylineMode)
            path.closeSubpath();
        addPath(path, mode == PolylineMode ? QBrush() : painter()->brush());
    }

    void drawTextItem(const QPointF &baseline, const QTextItem &item) override
    {
        m_recorder.m_marks.push_back({.fill = colourOf(painter()->pen().brush()),
                                      .text = item.text(),
                                      .baseline = painter()->transform().map(baseline),
                                      .textWidth = item.width() * scale(),
                                      .pixels = item.font().pixelSize() * scale(),
                                      .weight = item.font().weight()});
    }

private:
    double scale() const { return painter()->transform().m11(); }

    QColor colourOf(const QBrush &brush) const
    {
        if (brush.style() == Qt::NoBrush)
            return {};
        QColor colour = brush.color();
        colour.setAlpha(qRound(colour.alpha() * painter()->opacity()));
        return colour;
    }

    void addPath(const QPainterPath &path, const QBrush &fill)
    {
        if (path.isEmpty())
            return;
        Mark mark{painter()->transform().map(path), colourOf(fill)};
        mark.isAntialiased = painter()->testRenderHint(QPainter::Antialiasing);
        if (const QPen &pen = painter()->pen(); pen.style() != Qt::NoPen) {
            mark.stroke = colourOf(pen.brush());
            mark.strokeWidth = pen.widthF() * scale();
            mark.cap = pen.capStyle();
            mark.join = pen.joinStyle();
            for (const double length : pen.dashPattern())
                mark.dashes << length * mark.strokeWidth;
        }
        m_recorder.m_marks.push_back(std::move(mark));
    }

    DrawingRecorder &m_recorder;
};

DrawingRecorder::DrawingRecorder() : m_engine(std::make_unique<Engine>(*this)) {}

DrawingRecorder::~DrawingRecorder() = default;

QPaintEngine *DrawingRecorder::paintEngine() const
{
    return m_engine.get();
}

int DrawingRecorder::metric(PaintDeviceMetric metric) const
{
    switch (metric) {
    case PdmDevicePixelRatio:
        return 1;
    case PdmDevicePixelRatioScaled:
        return static_cast<int>(devicePixelRatioFScale());
    case PdmDepth:
        return 32;
    case PdmWidth:
    case PdmHeight:
        return 4096;
    default:
        return 96; // Dots to the inch, as in CSS.
    }
}

} // namespace qs
