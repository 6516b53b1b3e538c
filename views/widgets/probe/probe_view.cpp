#include "probe_view.h"

#include "appearance.h"
#include "format.h"
#include "time_axis.h"

namespace qs {

ProbeView::ProbeView()
{
    setObjectName(QStringLiteral("probePlot"));
    setAccessibleName(Tr::tr("Throughput and delay at each concurrency"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumHeight(140);
}

void ProbeView::setSteps(const std::vector<ProbeStep> &steps, int maxLimit, int currentLimit)
{
    m_curves = {.maxLimit = maxLimit, .currentLimit = currentLimit};
    QStringList lines;
    for (const ProbeStep &step : steps) {
        m_curves.steps.push_back(
            {1.0 * step.limit, step.perSecond, step.p50Ms, step.p95Ms, step.errors > 0});
        lines << describeProbeStep(step).trimmed();
    }
    setAccessibleDescription(lines.join(u'\n'));
    setToolTip(lines.join(u'\n'));
    update();
}

void ProbeView::setCurrentLimit(int limit)
{
    m_curves.currentLimit = limit;
    update();
}

void ProbeView::setResult(const std::vector<ProbeStep> &steps, const ProbedServer &server)
{
    constexpr int kPoints = 100;
    const int top = std::max(steps.back().limit, 2);
    setSteps(steps, top, 0);
    // A published quota holds no step back, so the steps are drawn against the server without it.
    ServerFit fit = server.fit;
    if (fit.refusals.isRatePublished)
        fit.refusals.rate = {};
    for (int point = 0; fit.isKnown() && point <= kPoints; ++point) {
        const double limit = std::pow(top, 1.0 * point / kPoints);
        m_curves.fittedPerSecond << QPointF(limit, fit.throughput(limit, server.meanWorkMs));
        m_curves.fittedDelayMs << QPointF(limit, fit.delayMs(limit, server.meanWorkMs));
    }
}

void ProbeView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    const double scale = viewScale(size(), isTypeLarge());
    painter.scale(scale, scale);
    paintProbe(canvas, {QPointF(), QSizeF(size()) / scale}, m_curves);
}

} // namespace qs
