#pragma once

#include <QColor>
#include <QPaintDevice>
#include <QPainterPath>

#include <memory>
#include <utility>
#include <vector>

namespace qs {

/// One thing that was drawn, in the pixels of the device: a shape, or a line of text.
struct Mark
{
    QPainterPath path = {};
    QColor fill = {}; ///< Invalid for none, as is `stroke`.
    QColor stroke = {};
    double strokeWidth = 0;
    QList<double> dashes = {};
    Qt::PenCapStyle cap = Qt::SquareCap;
    Qt::PenJoinStyle join = Qt::BevelJoin;
    bool isAntialiased = true;

    QString text = {};
    QPointF baseline = {}; ///< At its left end.
    double textWidth = 0;
    double pixels = 0;
    int weight = 0;

    bool isText() const { return !text.isEmpty(); }
};

/// Something to paint on that keeps what is drawn as data.
class DrawingRecorder final : public QPaintDevice
{
public:
    DrawingRecorder();
    ~DrawingRecorder() override;

    /// What was drawn since the last call, in order.
    std::vector<Mark> takeMarks() { return std::exchange(m_marks, {}); }

    QPaintEngine *paintEngine() const override;

protected:
    int metric(PaintDeviceMetric metric) const override;

private:
    class Engine;

    std::vector<Mark> m_marks;
    std::unique_ptr<Engine> m_engine;
};

} // namespace qs
