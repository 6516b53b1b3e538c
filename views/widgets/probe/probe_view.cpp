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
    setMinimumHeight(180);
}

void ProbeView::setReport(const ProbeReport &report, int maxLimit, int currentLimit)
{
    m_curves = {.maxLimit = maxLimit, .currentLimit = currentLimit};
    QStringList lines;
    for (const ProbeStep &step : report.steps) {
        m_curves.steps.push_back(
            {1.0 * step.limit, step.perSecond, step.p50Ms, step.p95Ms, step.errors > 0});
        lines << describeProbeStep(step).trimmed();
    }
    setAccessibleDescription(lines.join(u'\n'));
    setToolTip(lines.join(u'\n'));

    if (report.fit.measured.basis == Basis::Fitted) {
        constexpr int kPoints = 100;
        const int top = report.fit.measured.mostAtOnce;
        // Once it is over, the steps may as well have all the room.
        if (currentLimit == 0)
            m_curves.maxLimit = top;
        for (int point = 0; point <= kPoints; ++point) {
            const double limit = std::pow(std::max(top, 2), 1.0 * point / kPoints);
            m_curves.fittedPerSecond
                << QPointF(limit, report.fit.throughput(limit, report.meanWorkMs));
            m_curves.fittedDelayMs << QPointF(limit, report.fit.delayMs(limit, report.meanWorkMs));
        }
    }
    update();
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
