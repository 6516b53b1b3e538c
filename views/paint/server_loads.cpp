#include "server_loads.h"

namespace qs {

int mostLoadOnOneServer(const Trace &trace)
{
    int most = 1;
    for (std::uint32_t index = 0; index < trace.roster().servers(); ++index)
        most = std::max(most, trace.server(index).series(Gauge::Load).peak());
    return most;
}

void paintServerLoads(Canvas &canvas, const TimeAxis &axis, const Trace &trace, Time now, int most)
{
    const Hue &hue = canvas.theme.flight;
    const QRectF &plot = axis.plot;
    const std::uint32_t servers = trace.roster().servers();
    const auto rows = std::clamp(static_cast<std::uint32_t>(plot.height() / 2), 1U, servers);
    const double height = plot.height() / rows;
    const bool isShaded = height < 9;
    const Time step = axis.spanOf(servers > 200 ? 6 : isShaded ? 3 : 1.5);

    for (Time from{}; from < std::min(now, axis.to); from += step) {
        const Time to = std::min(from + step, now);
        const Position first = trace.positionAt(from);
        const Position last = trace.positionAt(to);
        for (std::uint32_t row = 0; row < rows; ++row) {
            int load = 0;
            for (std::uint32_t index = row * servers / rows; index < (row + 1) * servers / rows;
                 ++index) {
                const Series &series = trace.server(index).series(Gauge::Load);
                load = std::max(load, isShaded ? series.at(last) : series.peak(first, last));
            }
            const double share = 1.0 * load / most;
            const double drawn = isShaded ? height : std::max(1.0, (height - 1) * share);
            if (load > 0)
                canvas.fill({axis.x(from), plot.top() + (row + 1) * height - drawn,
                             axis.x(to) - axis.x(from), drawn},
                            isShaded ? blend(hue.wash, hue.strong, share) : hue.strong);
        }
    }
    for (std::uint32_t row = 0; row < rows; ++row) {
        const double bottom = plot.top() + (row + 1) * height;
        if (!isShaded || row + 1 == rows)
            canvas.fill({plot.left(), bottom, plot.width(), 1}, canvas.theme.line);
        if (height >= 11 || row == 0 || row + 1 == rows)
            canvas.text({plot.left() - 42, bottom - height / 2 - 8, 37, 16},
                        QString::number(row + 1 == rows ? servers : row + 1), {11},
                        canvas.theme.muted(), Qt::AlignRight);
    }
}

} // namespace qs
