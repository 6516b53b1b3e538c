#include "charts.h"

#include "event_marks.h"
#include "format.h"
#include "job_state.h"
#include "server_loads.h"
#include "time_statistics.h"

#include <cmath>

namespace qs {
namespace {

constexpr int kTimeCharts = 6;

/// A low area has room for only one row: in flight, the queue, throughput and latency.
bool hasTwoRows(const QRectF &area)
{
    return area.height() >= 180;
}

/// Three columns of two charts, and latency to their right over both rows. Null for one left out.
QRectF chartCell(const QRectF &area, int index)
{
    const bool isHalf = hasTwoRows(area) && index < kTimeCharts;
    const int column = index == kTimeCharts ? 3 : isHalf ? index % 3 : std::min(index, 2);
    if (!isHalf && (index == 2 || index == 4 || index == 5))
        return {};
    const QRectF inner = area.adjusted(14, 0, -10, 0);
    const QSizeF size(inner.width() / 4, inner.height() / (isHalf ? 2 : 1));
    return {inner.topLeft()
                + QPointF(column * size.width(), isHalf && index >= 3 ? size.height() : 0),
            size};
}

QRectF plotIn(const QRectF &cell)
{
    return cell.adjusted(38, 28, -18, -20);
}

QString tickText(double value)
{
    return value >= 1e6   ? Tr::tr("%1M").arg(formatNumber(value / 1e6, 1))
           : value >= 1e4 ? Tr::tr("%1k").arg(formatNumber(value / 1e3, 0))
                          : formatNumber(value, value < 1 ? 3 : 1);
}

class ChartsPainter
{
public:
    ChartsPainter(Canvas &canvas, const QRectF &area, const Trace &trace, const Frame &frame,
                  Time end)
        : m_canvas(canvas), m_theme(canvas.theme), m_trace(trace), m_area(area), m_now(frame.time),
          m_end(std::max(end, Time(1000))), m_position(trace.positionAt(frame.time)),
          m_events(frame.isPreview ? std::vector<TimedEvent>() : timedEventsOf(trace.scenario()))
    {
        const Time step = axisOf(0).spanOf(1);
        for (Time at{}; at <= std::min(m_now, m_end); at += step)
            m_columns.emplace_back(at, trace.positionAt(at));
        m_columns.emplace_back(m_now, m_position);
    }

    void paint()
    {
        const ClientSettings &client = m_trace.scenario().client;
        const auto peakOf = [this](Gauge gauge) {
            return [this, gauge](Position from, Position to) {
                return m_trace.series(gauge).peak(from, to);
            };
        };
        const auto limit = [this](Position from, Position to) {
            const int most = m_trace.series(Gauge::Limit).peak(from, to);
            const int drawn = most == kUnlimited ? m_trace.count(Gauge::Limit, to) : most;
            return drawn == kUnlimited ? 0 : drawn;
        };
        const auto tasks = [&](Position from, Position to) {
            return client.tasksAlive(peakOf(Gauge::Open)(from, to), peakOf(Gauge::InSlot)(from, to),
                                     limit(from, to));
        };
        paintLevel(0, Tr::tr("In flight"), Tr::tr("attempts"), m_theme.flight,
                   peakOf(Gauge::InFlight), limit, Tr::tr("limit"));
        paintLevel(1, Tr::tr("Queue"), Tr::tr("jobs"), m_theme.waiting, peakOf(Gauge::Queued));
        if (m_trace.usedFeatures().traffic)
            paintGoodput(3);
        else
            paintRate(3, Tr::tr("Throughput"), Tr::tr("ok jobs/s"), m_theme.ok, Gauge::Ok);
        paintLatency();
        if (!hasTwoRows(m_area))
            return;
        if (m_trace.usedFeatures().traffic)
            paintAttemptsForEachJob(2);
        else
            paintLevel(2, Tr::tr("Active tasks"), Tr::tr("tasks"), m_theme.bystander, tasks);
        paintRate(4, Tr::tr("Errors"), Tr::tr("attempts/s"), m_theme.failed, Gauge::FailedAttempts);
        const bool lines = m_trace.series(Gauge::ServerQueued).everChanged();
        if (m_trace.roster().servers() > 1)
            paintEachServer(5);
        else
            paintLevel(5, Tr::tr("Server load"), Tr::tr("requests"), m_theme.flight,
                       peakOf(Gauge::Working), lines ? Peak(peakOf(Gauge::ServerQueued)) : Peak(),
                       Tr::tr("queue"));
    }

private:
    using Peak = std::function<int(Position from, Position to)>;

    TimeAxis axisOf(int chart) const { return {plotIn(chartCell(m_area, chart)), Time(), m_end}; }

    void paintTitle(int chart, const QString &title, const QString &unit)
    {
        const QRectF cell = chartCell(m_area, chart);
        QRectF row(cell.left() + 6, cell.top() + 2, cell.width() - 12, 18);
        row.setLeft(row.left() + m_canvas.text(row, title, {13, QFont::Medium}, m_theme.text) + 6);
        m_canvas.clauses(row, unit, kSmallType, m_theme.muted());
    }

    void paintChrome(int chart, const QString &title, const QString &unit, double top)
    {
        const QRectF cell = chartCell(m_area, chart);
        const QRectF plot = plotIn(cell);
        paintTitle(chart, title, unit);
        if (chart < kTimeCharts)
            paintEventMarks(m_canvas, axisOf(chart), m_events);
        for (const auto &[y, value] : {std::pair(plot.top(), top), {plot.bottom(), 0.0}}) {
            m_canvas.fill({plot.left(), y, plot.width(), 1}, m_theme.line);
            m_canvas.text({cell.left() - 4, y - 8, 37, 16}, tickText(value), {11}, m_theme.muted(),
                          Qt::AlignRight);
        }
        if (chart < kTimeCharts)
            paintTimeGrid(m_canvas, axisOf(chart),
                          {plot.left(), plot.bottom() + 2, plot.width(), 16});
    }

    /// Each column shows the most that there was within it, so no spike is lost.
    QPolygonF stepsOf(const TimeAxis &axis, const Peak &peak, double top) const
    {
        QPolygonF steps;
        for (std::size_t column = 0; column + 1 < m_columns.size(); ++column) {
            const double value = peak(m_columns[column].second, m_columns[column + 1].second);
            const double y = axis.plot.bottom() - axis.plot.height() * std::min(1.0, value / top);
            if (steps.isEmpty() || steps.last().y() != y)
                steps << QPointF(axis.x(m_columns[column].first), y) << QPointF(0, y);
            steps.last().setX(axis.x(m_columns[column + 1].first));
        }
        return steps;
    }

    void paintLevel(int chart, const QString &title, const QString &unit, const Hue &hue,
                    const Peak &peak, const Peak &second = {}, const QString &secondName = {})
    {
        const int secondPeak = second ? second(0, m_trace.size()) : 0;
        const double top = axisTop(std::max({1, peak(0, m_trace.size()), secondPeak}));
        paintChrome(chart, title,
                    secondPeak > 0 ? Tr::tr("%1; %2 dashed").arg(unit, secondName) : unit, top);
        const TimeAxis axis = axisOf(chart);
        const QPolygonF steps = stepsOf(axis, peak, top);
        for (qsizetype point = 0; point + 1 < steps.size(); point += 2) {
            const QRectF column(steps[point], QPointF(steps[point + 1].x(), axis.plot.bottom()));
            m_canvas.fill(column, blend(hue.wash, hue.strong, 0.3));
            m_canvas.fill({column.topLeft() - QPointF(0, 0.5), QSizeF(column.width(), 1.5)},
                          hue.strong);
        }
        if (secondPeak > 0) {
            m_canvas.painter.setPen(QPen(m_theme.text, 1, Qt::DashLine));
            m_canvas.painter.drawPolyline(stepsOf(axis, second, top));
        }
        paintPlayhead(m_canvas, axis, m_now);
    }

    /// A figure of the bin that begins at `from`, as far as it is known at `playhead`.
    using Binned = std::function<double(Time from, Time playhead)>;

    Time bin() const
    {
        return fromMs(roundUpNicely(toMs(m_end) / (m_trace.usedFeatures().traffic ? 36 : 24)));
    }

    Binned rateOf(Gauge gauge) const
    {
        return [this, gauge, width = bin()](Time from, Time playhead) {
            const auto countBy = [&](Time at) {
                return m_trace.count(gauge, m_trace.positionAt(std::min(at, playhead)));
            };
            return (countBy(from + width) - (from == Time() ? 0 : countBy(from)))
                   / toSeconds(width);
        };
    }

    /// `second` is drawn as a line over the bars.
    void paintBars(int chart, const QString &title, const QString &unit, const Hue &hue,
                   const Binned &figure, const Binned &second = {})
    {
        const Time width = bin();
        double most = 0;
        for (Time from{}; from < m_end; from += width)
            most = std::max({most, figure(from, kNever), second ? second(from, kNever) : 0});
        const double top = axisTop(most);
        paintChrome(chart, title, unit, top);

        const TimeAxis axis = axisOf(chart);
        const auto y = [&](double value) {
            return axis.plot.bottom() - axis.plot.height() * std::min(1.0, value / top);
        };
        QPolygonF steps;
        for (Time from{}; from < m_end && from <= m_now; from += width) {
            const double upper = y(figure(from, m_now));
            m_canvas.fill({axis.x(from), upper,
                           std::max(1.5, axis.x(from + width) - axis.x(from) - 1),
                           axis.plot.bottom() - upper},
                          hue.strong);
            if (second && std::min(from + width, m_end) <= m_now) {
                const double level = y(second(from, m_now));
                steps << QPointF(axis.x(from), level) << QPointF(axis.x(from + width), level);
            }
        }
        m_canvas.painter.setPen(QPen(m_theme.flight.strong, 1.6));
        m_canvas.painter.drawPolyline(steps);
        paintPlayhead(m_canvas, axis, m_now);
    }

    void paintRate(int chart, const QString &title, const QString &unit, const Hue &hue,
                   Gauge gauge)
    {
        paintBars(chart, title, unit, hue, rateOf(gauge));
    }

    void paintGoodput(int chart)
    {
        paintBars(chart, Tr::tr("Goodput"), Tr::tr("ok/s; line: attempts/s"), m_theme.ok,
                  rateOf(Gauge::Ok), rateOf(Gauge::Attempts));
    }

    // Of the run so far, since a bin may hold retries and no first attempt.
    void paintAttemptsForEachJob(int chart)
    {
        paintBars(chart, Tr::tr("Attempts/job"), Tr::tr("mean so far"), m_theme.bystander,
                  [this, width = bin()](Time from, Time playhead) {
                      const Position position =
                          m_trace.positionAt(std::min(from + width, playhead));
                      return 1.0 * m_trace.count(Gauge::Attempts, position)
                             / std::max(1, m_trace.count(Gauge::FirstAttempts, position));
                  });
    }

    void paintEachServer(int chart)
    {
        const int most = mostLoadOnOneServer(m_trace);
        paintTitle(chart, Tr::tr("Each server"), Tr::tr("load, up to %1").arg(formatCount(most)));
        const TimeAxis axis = axisOf(chart);
        paintTimeGrid(m_canvas, axis,
                      {axis.plot.left(), axis.plot.bottom() + 2, axis.plot.width(), 16});
        paintServerLoads(m_canvas, axis, m_trace, m_now, most);
        paintPlayhead(m_canvas, axis, m_now);
    }

    /// Of the jobs that have succeeded so far; an even sample of them where they are many.
    std::vector<Time> latencies(bool &sampled) const
    {
        constexpr std::size_t kMaxRead = 2000;
        const Stays &done = m_trace.stays(Place::Done);
        const std::size_t ended = done.begunBefore(m_position);
        const std::size_t step = ended / kMaxRead + 1;
        sampled = step > 1;
        std::vector<Time> times;
        for (std::size_t index = 0; index < ended; index += step) {
            const Event &event = m_trace.event(done[index].from);
            if (event.get<JobMoved>().phase == Phase::Ok)
                times.push_back(event.at - m_trace.event(m_trace.history(event.job()).front()).at);
        }
        return times;
    }

    void paintLatency()
    {
        constexpr std::size_t kBins = 20;
        bool sampled = false;
        std::vector<Time> times = latencies(sampled);
        const TimeStatistics statistics = statisticsOf(times).value_or(TimeStatistics());
        const TimeAxis axis{plotIn(chartCell(m_area, kTimeCharts)), Time(),
                            fromMs(roundUpNicely(std::max(1.0, toMs(statistics.max) * 1.001)))};
        std::array<double, kBins> shares{};
        for (const Time time : times)
            shares.at(static_cast<std::size_t>(toMs(time) / toMs(axis.to) * kBins)) +=
                100.0 / static_cast<double>(times.size());
        const double top = axisTop(std::max(10.0, std::ranges::max(shares)));
        paintChrome(kTimeCharts, Tr::tr("Total time"),
                    sampled ? Tr::tr("% of ok jobs, sampled") : Tr::tr("% of ok jobs"), top);
        if (times.empty())
            return;

        const QRectF &plot = axis.plot;
        paintTimeGrid(m_canvas, axis, {plot.left(), plot.bottom() + 2, plot.width(), 16});
        for (std::size_t bin = 0; bin < kBins; ++bin) {
            const double height = plot.height() * shares.at(bin) / top;
            m_canvas.fill({plot.left() + plot.width() * static_cast<double>(bin) / kBins,
                           plot.bottom() - height, plot.width() / kBins - 1, height},
                          blend(m_theme.ok.wash, m_theme.ok.strong, 0.55));
        }
        double y = plot.top() + 3;
        for (const auto &[name, time] :
             {std::pair("p50", statistics.p50), {"p95", statistics.p95}, {"p99", statistics.p99}}) {
            const double x = axis.x(time);
            const QString label = QLatin1String(name) + u' ' + formatTime(time);
            const double width = Canvas::widthOf(label, {11, QFont::Medium}) + 6;
            const QRectF place(x < plot.center().x() ? x + 1 : x - width, y, width, 15);
            m_canvas.fill({x, y, 1, plot.bottom() - y}, m_theme.text);
            m_canvas.fill(place, m_theme.card);
            m_canvas.text(place, label, {11, QFont::Medium}, m_theme.text, Qt::AlignHCenter);
            y += 17;
        }
    }

    Canvas &m_canvas;
    const Theme &m_theme;
    const Trace &m_trace;
    QRectF m_area;
    Time m_now;
    Time m_end;
    Position m_position;
    std::vector<std::pair<Time, Position>> m_columns;
    std::vector<TimedEvent> m_events;
};

} // namespace

void paintCharts(Canvas &canvas, const QRectF &area, const Trace &trace, const Frame &frame,
                 Time end)
{
    if (plotIn(chartCell(area, 0)).isValid())
        ChartsPainter(canvas, area, trace, frame, end).paint();
}

std::optional<Time> chartTimeAt(const QRectF &area, QPointF point, Time end)
{
    for (int chart = 0; chart < kTimeCharts; ++chart) {
        if (const QRectF cell = chartCell(area, chart); cell.contains(point))
            return TimeAxis{plotIn(cell), Time(), end}.timeAt(point.x());
    }
    return std::nullopt;
}

} // namespace qs
