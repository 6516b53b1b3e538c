#include "failure_bursts.h"

#include "format.h"

namespace qs {

void paintBurstLabels(Canvas &canvas, const TimeAxis &axis, const Trace &trace,
                      std::vector<SuddenFailure> failures)
{
    constexpr int kSmallestBurst = 5;
    constexpr Type kType{11, QFont::DemiBold};
    const auto failedBy = [&](Time moment) {
        const Position position = trace.positionAt(moment);
        return trace.count(Gauge::FailedAttempts, position)
               + trace.count(Gauge::Rejected, position);
    };
    std::ranges::stable_sort(failures, {}, &SuddenFailure::at);
    double taken = axis.plot.left();
    for (auto first = failures.begin(); first != failures.end();) {
        QRectF bars = first->bar;
        auto last = first;
        while (last + 1 != failures.end() && last[1].at - last->at < axis.spanOf(kNarrowestFailure))
            bars |= (++last)->bar;
        const int count = failedBy(last->at) - failedBy(first->at - Time(1));
        const bool isInjected =
            std::all_of(first, last + 1, std::mem_fn(&SuddenFailure::isInjected));
        const Hue &hue = isInjected ? canvas.theme.bystander : canvas.theme.failed;
        first = last + 1;

        // Continuous failures are already visible, and do not count as a burst.
        const QString text =
            (isInjected ? Tr::tr("%1 injected") : Tr::tr("%1 failed")).arg(formatCount(count));
        const double width = Canvas::widthOf(text, kType) + 8;
        QRectF label(bars.right() + 2, bars.center().y() - 8, width, 16);
        if (label.right() > axis.plot.right() + 30)
            label.moveRight(bars.left() - 2);
        if (count < kSmallestBurst || bars.width() > width || label.left() < taken)
            continue;
        label.moveTop(std::max(axis.plot.top(), std::min(label.top(), axis.plot.bottom() - 16)));
        canvas.box(label, 4, hue.wash);
        canvas.text(label, text, kType, hue.strong, Qt::AlignHCenter);
        taken = label.right() + 2;
    }
}

} // namespace qs
