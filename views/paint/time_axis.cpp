#include "time_axis.h"

#include "format.h"

#include <cmath>

namespace qs {
namespace {

struct TimeUnit
{
    double ms;
    QString form;
};

TimeUnit unitFor(double stepMs, double largestMs)
{
    if (stepMs >= 864e5)
        return {864e5, Tr::tr("%1 d")};
    if (stepMs >= 36e5)
        return {36e5, Tr::tr("%1 h")};
    if (stepMs >= 6e4)
        return {6e4, Tr::tr("%1 min")};
    return largestMs > 1000 ? TimeUnit{1e3, Tr::tr("%1 s")} : TimeUnit{1, Tr::tr("%1 ms")};
}

} // namespace

double TimeAxis::x(Time moment) const
{
    return plot.left()
           + plot.width() * toMs(std::clamp(moment, from, to) - from)
                 / toMs(std::max(to - from, Time(1)));
}

Time TimeAxis::timeAt(double x) const
{
    return from + fromMs(toMs(to - from) * (x - plot.left()) / plot.width());
}

Time TimeAxis::spanOf(double width) const
{
    return std::max(Time(1), fromMs(toMs(to - from) * width / plot.width()));
}

double roundUpNicely(double value)
{
    const double decade = std::pow(10, std::floor(std::log10(std::max(value, 1e-9))));
    const double digits = value / decade - 1e-9;
    return decade * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

double axisTop(double value)
{
    const double step = roundUpNicely(value / 5);
    return value > 0 ? step * std::ceil(value / step - 1e-9) : 1;
}

void paintTimeGrid(Canvas &canvas, const TimeAxis &axis, const QRectF &labels, Time playhead)
{
    constexpr double kLabelWidth = 72;
    const double roughMs = toMs(axis.spanOf(axis.plot.width() > 400 ? kLabelWidth : 44));
    const TimeUnit unit = unitFor(roughMs, toMs(axis.to));
    const Time step = std::max(Time(1), fromMs(roundUpNicely(roughMs / unit.ms) * unit.ms));
    for (Time tick = (axis.from + step - Time(1)) / step * step; tick <= axis.to; tick += step) {
        const double x = axis.x(tick);
        canvas.fill({x, axis.plot.top(), 1, axis.plot.height()},
                    blend(canvas.theme.card, canvas.theme.line, 0.55));
        if (playhead >= axis.from && playhead <= axis.to && std::abs(x - axis.x(playhead)) < 46)
            continue;
        canvas.text({x - kLabelWidth / 2, labels.top(), kLabelWidth, labels.height()},
                    unit.form.arg(formatNumber(toMs(tick) / unit.ms, 6)), kSmallType,
                    canvas.theme.muted(), Qt::AlignHCenter);
    }
}

void paintPlayhead(Canvas &canvas, const TimeAxis &axis, Time moment, const QRectF &labels)
{
    if (moment < axis.from || moment > axis.to)
        return;
    const double x = axis.x(moment);
    canvas.fill({x - 0.5, axis.plot.top() - 2, 1.4, axis.plot.height() + 2}, canvas.theme.text);
    if (labels.isNull())
        return;
    constexpr Type kType = kSmallType;
    const QString text = formatClock(moment, axis.to);
    const double width = Canvas::widthOf(text, kType) + 16;
    const QRectF pill(std::min(x - width / 2, axis.plot.right() + 26 - width), labels.top() + 1,
                      width, labels.height() - 3);
    canvas.box(pill, 5, canvas.theme.text);
    canvas.text(pill, text, kType, canvas.theme.card, Qt::AlignHCenter);
}

double viewScale(QSizeF size, bool largeType)
{
    return std::clamp(std::min(size.width() / (largeType ? 860 : 1150), size.height() / 150), 1.0,
                      4.0);
}

} // namespace qs
