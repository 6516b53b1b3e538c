#include "race.h"

#include "span_marks.h"
#include "summary_text.h"

namespace qs {
namespace {

constexpr double kLaneHeading = 30;
constexpr double kTableRow = 24;

double tableHeight(const Race &race)
{
    return kTableRow * static_cast<double>(race.lanes.size() + 1) + 12;
}

/// One column of the table; less is better in each. Unset where a run has no such figure.
struct Measure
{
    QString title;
    Unit unit;
    std::optional<double> (*of)(const Summary &);
};

/// A narrow table has room for only one of the last two.
std::vector<Measure> measures(const QRectF &table, const Race &race)
{
    using Figure = std::optional<double>;
    std::vector<Measure> all{
        {Tr::tr("Run time"), Unit::Ms,
         [](const Summary &s) { return s.unfinished() > 0 ? Figure() : toMs(s.makespan); }},
        {Tr::tr("Not ok"), Unit::None,
         [](const Summary &s) { return Figure(static_cast<double>(s.jobs - s.ok)); }},
        {Tr::tr("Attempts"), Unit::None,
         [](const Summary &s) { return Figure(static_cast<double>(s.attempts)); }},
        {Tr::tr("p95 total time"), Unit::Ms,
         [](const Summary &s) { return s.latency ? toMs(s.latency->p95) : Figure(); }},
        {Tr::tr("Bystander delay"), Unit::Ms,
         [](const Summary &s) { return s.bystander ? toMs(s.bystander->max) : Figure(); }}};
    const bool hasBystanders = std::ranges::any_of(
        race.lanes, [](const RaceLane &lane) { return lane.summary.bystander.has_value(); });
    const bool showsBytes =
        !hasBystanders && std::ranges::any_of(race.lanes, [](const RaceLane &lane) {
            return lane.trace->scenario().client.parts.isOn();
        });
    if (showsBytes)
        all.back() = {Tr::tr("Bytes sent"), Unit::Bytes,
                      [](const Summary &s) { return Figure(s.bytesSent); }};
    if (table.width() < 800)
        all.erase(all.end() - (hasBystanders || showsBytes ? 2 : 1));
    return all;
}

double measureWidth(const QRectF &table)
{
    return std::clamp(table.width() / 7.5, 104.0, 124.0);
}

void paintBadge(Canvas &canvas, QPointF left, std::size_t lane, bool edited)
{
    const QRectF badge(left.x(), left.y() - 10, 22, 20);
    canvas.box(badge, 6, edited ? canvas.theme.flight.strong : canvas.theme.waiting.wash);
    canvas.text(badge, laneLetter(lane), {13, QFont::Medium},
                edited ? canvas.theme.onStrong : canvas.theme.text, Qt::AlignHCenter);
}

void paintLaneHeading(Canvas &canvas, const QRectF &row, const Race &race, std::size_t index,
                      Time moment)
{
    const RaceLane &lane = race.lanes[index];
    const Trace &trace = *lane.trace;
    const Position position = trace.positionAt(moment);
    const bool over = moment >= lane.summary.end.at;
    const QString state =
        over ? (lane.summary.unfinished() > 0 ? Tr::tr("stopped at %1: %2")
                                              : Tr::tr("finished in %1: %2"))
                   .arg(formatTime(lane.summary.end.at), outcomesText(lane.summary))
             : Tr::tr("%1 queued · %2 in flight · %3 ok")
                   .arg(formatCount(trace.count(Gauge::Queued, position)),
                        formatCount(trace.count(Gauge::InFlight, position)),
                        formatCount(trace.count(Gauge::Ok, position)));
    const bool clean = lane.summary.ok == lane.summary.jobs;
    const double taken = canvas.text(row, state, {14, over ? QFont::DemiBold : QFont::Normal},
                                     !over   ? canvas.theme.muted()
                                     : clean ? canvas.theme.ok.strong
                                             : canvas.theme.failed.strong,
                                     Qt::AlignRight);
    paintBadge(canvas, {row.left(), row.center().y()}, index, race.edited == index);
    canvas.text(row.adjusted(30, 0, -taken - 12, 0), lane.settings, kStrongType, canvas.theme.text);
}

void paintResults(Canvas &canvas, const QRectF &area, const Race &race)
{
    const Theme &theme = canvas.theme;
    const auto rowOf = [&](std::size_t row) {
        return QRectF(area.left(), area.top() + kTableRow * static_cast<double>(row), area.width(),
                      kTableRow);
    };
    const double width = measureWidth(area);
    double right = -width * static_cast<double>(measures(area, race).size());
    for (std::size_t lane = 0; lane < race.lanes.size(); ++lane) {
        const QRectF row = rowOf(lane + 1);
        canvas.fill({row.topLeft(), QSizeF(row.width(), 1)}, theme.line);
        paintBadge(canvas, {row.left(), row.center().y() + 0.5}, lane, false);
        canvas.clauses(row.adjusted(30, 0, right, 0), race.lanes[lane].settings, {13}, theme.text);
    }
    // To end soon, or to send little, is no merit in a run that gets nothing done.
    const auto contends = [&](std::size_t lane) { return race.lanes[lane].summary.ok > 0; };
    for (const Measure &measure : measures(area, race)) {
        right += width;
        std::vector<std::optional<double>> figures;
        for (const RaceLane &lane : race.lanes)
            figures.push_back(measure.of(lane.summary));
        const auto orWorst = [](std::optional<double> figure) { return figure.value_or(1e300); };
        double best = orWorst({});
        for (std::size_t lane = 0; lane < figures.size(); ++lane)
            best = contends(lane) ? std::min(best, orWorst(figures[lane])) : best;
        const bool differ = best != orWorst(std::ranges::max(figures, {}, orWorst));
        canvas.text(rowOf(0).adjusted(0, 0, right, 0), measure.title, kSmallType, theme.muted(),
                    Qt::AlignRight);
        for (std::size_t lane = 0; lane < figures.size(); ++lane) {
            const bool wins = differ && contends(lane) && figures[lane] == best;
            canvas.text(rowOf(lane + 1).adjusted(0, 0, right, 0),
                        figures[lane] ? formatValue(orWorst(figures[lane]), measure.unit)
                                      : QStringLiteral("–"),
                        {14, wins ? QFont::Bold : QFont::Normal},
                        wins ? theme.ok.strong : theme.text, Qt::AlignRight);
        }
    }
}

} // namespace

Time Race::end() const
{
    Time last{};
    for (const RaceLane &lane : lanes)
        last = std::max(last, lane.summary.end.at);
    return last;
}

QRectF Race::waterfallArea(QSizeF size, std::size_t lane) const
{
    const double each = (size.height() - tableHeight(*this)) / static_cast<double>(lanes.size());
    return {0, each * static_cast<double>(lane) + kLaneHeading, size.width(),
            each - kLaneHeading - 2};
}

QString laneLetter(std::size_t lane)
{
    return QChar(static_cast<char16_t>(u'A' + lane));
}

void paintRace(Canvas &canvas, QSizeF size, const Race &race, const Frame &frame)
{
    if (race.lanes.empty())
        return;
    for (std::size_t lane = 0; lane < race.lanes.size(); ++lane) {
        const QRectF area = race.waterfallArea(size, lane);
        const Trace &trace = *race.lanes[lane].trace;
        QRectF heading(20, area.top() - kLaneHeading + 2, size.width() - 40, kLaneHeading - 2);
        paintLaneHeading(canvas, heading, race, lane, frame.time);
        paintWaterfall(canvas, area, trace, race.window(), frame);
    }
    const QRectF table(20, size.height() - tableHeight(race) + 6, size.width() - 40,
                       tableHeight(race));
    paintResults(canvas, table, race);

    std::vector<const Trace *> traces;
    for (const RaceLane &lane : race.lanes)
        traces.push_back(lane.trace.get());
    paintSpanLegend(canvas,
                    {table.left(), table.top(),
                     table.width()
                         - static_cast<double>(measures(table, race).size()) * measureWidth(table)
                         + 20,
                     kTableRow},
                    traces, race.bySlot, Qt::AlignLeft);
}

} // namespace qs
