#include "part_bar.h"

namespace qs {

void paintPartBar(Canvas &canvas, const QRectF &bar, const PartStates &parts)
{
    const Theme &theme = canvas.theme;
    const PartLayout &layout = parts.layout();
    const auto xOf = [&](std::int64_t offset) {
        return bar.left()
               + bar.width() * static_cast<double>(offset) / static_cast<double>(layout.bodyBytes);
    };
    // Parts that are too narrow for a gap are drawn as one.
    const double pitch = xOf(layout.partBytes) - bar.left();
    const double gap = pitch >= 10 ? 2 : pitch >= 4 ? 1 : 0;
    const auto boxOf = [&](int first, int last) {
        const double left = std::round(xOf(layout.startOf(first)));
        const double right = std::round(xOf(layout.endOf(last))) - gap;
        return QRectF(left, bar.top(), std::max(right - left, 1.0), bar.height());
    };

    const QColor unsent = blend(theme.flight.wash, theme.muted(), 0.25);
    for (int first = 1, last = 1; first <= layout.count(); first = ++last) {
        while (gap == 0 && last < layout.count()
               && parts.isStored(last + 1) == parts.isStored(first))
            ++last;
        canvas.fill(boxOf(first, last), parts.isStored(first) ? theme.ok.strong : unsent);
    }
    // These stand out above and below, so that they differ without colour too.
    const double rise = bar.height() >= 5 ? 3 : 1;
    for (const PartState &part : parts.active()) {
        QRectF box = boxOf(part.number, part.number).adjusted(0, -rise, 0, rise);
        box.setWidth(std::max(box.width(), 3.0));
        if (part.phase == Phase::BackingOffInSlot) {
            canvas.fill(box, theme.failed.strong);
        } else if (!hasConnection(part.phase)) {
            canvas.box(box, 0, theme.card, QPen(theme.bystander.strong, 1, Qt::DashLine));
        } else {
            const Hue &hue = part.tries > 1 ? theme.backoff : theme.flight;
            canvas.fill(box, blend(hue.wash, hue.strong, 0.4));
            box.setWidth(box.width() * static_cast<double>(part.bytesSent)
                         / static_cast<double>(layout.bytesOf(part.number)));
            canvas.fill(box, hue.strong);
        }
    }
}

} // namespace qs
