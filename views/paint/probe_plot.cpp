#include "probe_plot.h"

#include "format.h"
#include "time_axis.h"

namespace qs {

namespace {

constexpr Type kProbeAxisType{12};

/// Concurrency across, with room for each doubling alike, and a value upward.
struct ProbeAxes
{
    QRectF plot;
    int maxLimit = 1;
    double top = 1;

    double x(double limit) const
    {
        const double share = std::log(limit) / std::log(std::max(maxLimit, 2));
        return plot.left() + 12 + (plot.width() - 24) * share;
    }

    QPointF at(double limit, double value) const
    {
        return {x(limit), plot.bottom() - plot.height() * std::clamp(value / top, 0.0, 1.0)};
    }
};

QPen fittedPen(const Theme &theme)
{
    return {theme.backoff.strong, 2, Qt::DashLine, Qt::FlatCap};
}

QColor tailColour(const Theme &theme)
{
    return blend(theme.flight.wash, theme.flight.strong, 0.4);
}

void paintStepMark(Canvas &canvas, QPointF centre, bool hasErrors)
{
    if (hasErrors)
        canvas.glyph(Glyph::Cross, centre, 5, canvas.theme.failed.strong);
    else
        canvas.box({centre - QPointF(4.5, 4.5), QSizeF(9, 9)}, 4.5, canvas.theme.flight.strong);
}

void paintProbeGrid(Canvas &canvas, const ProbeAxes &axes, const ProbeCurves &curves, Unit unit)
{
    const Theme &theme = canvas.theme;
    const QRectF &plot = axes.plot;
    for (const double value : {0.0, axes.top / 2, axes.top}) {
        const double y = axes.at(1, value).y();
        canvas.fill({plot.left(), y, plot.width(), 1}, theme.line);
        if (!curves.steps.empty()) {
            canvas.text({plot.left() - 62, y - 8, 56, 16},
                        unit == Unit::Ms && value > 0 ? formatValue(value, unit)
                                                      : formatNumber(value, 2),
                        kProbeAxisType, theme.muted(), Qt::AlignRight);
        }
    }
    double taken = -1e9;
    for (int doubled = 1; doubled < 2 * axes.maxLimit; doubled *= 2) {
        const int limit = std::min(doubled, axes.maxLimit);
        if (const double x = axes.x(limit); x > taken + 30) {
            canvas.text({(taken = x) - 24, plot.bottom() + 6, 48, 16}, formatCount(limit),
                        kProbeAxisType, theme.muted(), Qt::AlignHCenter);
        }
    }
    canvas.text({plot.left(), plot.bottom() + 23, plot.width(), 16}, Tr::tr("requests at once"),
                kProbeAxisType, theme.muted(), Qt::AlignHCenter);
}

void paintProbePanel(Canvas &canvas, const QRectF &panel, const ProbeCurves &curves, Unit unit)
{
    using Step = ProbeCurves::Step;
    const Theme &theme = canvas.theme;
    const bool isDelay = unit == Unit::Ms;
    const auto value = isDelay ? &Step::p50Ms : &Step::perSecond;
    const QPolygonF &fitted = isDelay ? curves.fittedDelayMs : curves.fittedPerSecond;
    double most = fitted.boundingRect().bottom();
    for (const Step &step : curves.steps)
        most = std::max(most, isDelay ? step.p95Ms : step.perSecond);
    const ProbeAxes axes{panel.adjusted(64, 42, -12, -42), curves.maxLimit,
                         axisTop(std::max(most, 0.01))};

    canvas.text({panel.left() + 8, panel.top() + 4, panel.width() - 16, 22},
                isDelay ? Tr::tr("Reply time") : Tr::tr("Requests served in a second"), kStrongType,
                theme.text);
    if (curves.currentLimit > 0) {
        canvas.box({axes.x(curves.currentLimit) - 10, axes.plot.top(), 20, axes.plot.height()}, 4,
                   theme.flight.wash);
    }
    paintProbeGrid(canvas, axes, curves, unit);

    QPolygonF measured;
    for (const Step &step : curves.steps) {
        if (isDelay && step.perSecond == 0)
            continue;
        measured << axes.at(step.limit, step.*value);
        if (isDelay)
            canvas.line(measured.back(), axes.at(step.limit, step.p95Ms),
                        QPen(tailColour(theme), 4));
    }
    canvas.painter.setPen(QPen(theme.flight.strong, 1.5));
    canvas.painter.drawPolyline(measured);
    QPolygonF curve;
    for (const QPointF &point : fitted)
        curve << axes.at(point.x(), point.y());
    canvas.painter.setPen(fittedPen(theme));
    canvas.painter.drawPolyline(curve);
    for (const Step &step : curves.steps) {
        if (!isDelay || step.perSecond > 0)
            paintStepMark(canvas, axes.at(step.limit, step.*value), step.hasErrors);
    }
}

void paintProbeKey(Canvas &canvas, QRectF row, const ProbeCurves &curves)
{
    const auto entry = [&](const QString &text) {
        const QPointF mark(row.left() + 12, row.center().y());
        row.setLeft(row.left() + 30);
        row.setLeft(row.left() + canvas.text(row, text, {13}, canvas.theme.text) + 18);
        return mark;
    };
    paintStepMark(canvas, entry(Tr::tr("measured")), false);
    const QPointF tail = entry(Tr::tr("p50 to p95"));
    canvas.line(tail - QPointF(0, 5), tail + QPointF(0, 5), QPen(tailColour(canvas.theme), 4));
    const QPointF fitted = entry(Tr::tr("the fitted server"));
    canvas.line(fitted - QPointF(11, 0), fitted + QPointF(11, 0), fittedPen(canvas.theme));
    if (std::ranges::any_of(curves.steps, &ProbeCurves::Step::hasErrors))
        paintStepMark(canvas, entry(Tr::tr("some failed")), true);
}

} // namespace

void paintProbe(Canvas &canvas, const QRectF &area, const ProbeCurves &curves)
{
    constexpr double kKeyHeight = 30;
    const QRectF left(area.left() + 12, area.top(), area.width() / 2 - 12,
                      area.height() - kKeyHeight);
    paintProbePanel(canvas, left, curves, Unit::None);
    paintProbePanel(canvas, left.translated(left.width(), 0), curves, Unit::Ms);
    paintProbeKey(canvas, {left.left() + 4, left.bottom(), area.width() - 20, kKeyHeight - 6},
                  curves);
}

} // namespace qs
