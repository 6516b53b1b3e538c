#include "picture.h"

#include "charts.h"
#include "explain.h"
#include "race.h"
#include "span_marks.h"
#include "stage.h"
#include "strategies.h"
#include "timed_events.h"

namespace qs {
namespace {

constexpr double kTitleHeight = 58;

/// Paints the title and the time, and calls `paintBody` with the origin under them.
template <typename PaintBody>
void paintUnderTitle(Canvas &canvas, QSizeF size, double scale, const QString &title,
                     const QString &caption, const QString &time, PaintBody paintBody)
{
    const Theme &theme = canvas.theme;
    canvas.fill(QRectF({}, size), theme.card);
    canvas.painter.save();
    canvas.painter.scale(scale, scale);
    const QRectF row(20, 2, size.width() / scale - 40, 36);
    const double clock = canvas.text(row, time, kHeadingType, theme.muted(), Qt::AlignRight);
    canvas.text(row.adjusted(0, 0, -clock - 12, 0), title, {19, QFont::DemiBold}, theme.text);
    canvas.clauses({row.left(), 33, row.width(), 18}, caption, kSmallType, theme.muted());
    canvas.fill({row.left(), kTitleHeight - 1, row.width(), 1}, theme.line);
    canvas.painter.translate(0, kTitleHeight);
    paintBody(size / scale - QSizeF(0, kTitleHeight));
    canvas.painter.restore();
}

double pictureScale(QSizeF size)
{
    return std::min(size.width() / 900, size.height() / 340);
}

} // namespace

QString ShownRun::caption() const
{
    const Scenario &scenario = trace->scenario();
    const QString client = scenario.program
                               ? Tr::tr("the program %1")
                                     .arg(printable(QString::fromStdString(scenario.program->name)))
                               : Tr::tr(strategyOf(scenario.client).label).toLower();
    QStringList parts{!isReal          ? Tr::tr("Simulated")
                      : serverIsUnseen ? Tr::tr("Live, to a real server")
                                       : Tr::tr("Live, against the embedded server"),
                      plural(static_cast<std::int64_t>(trace->roster().size()), Tr::tr("1 job"),
                             Tr::tr("%1 jobs")),
                      scenario.client.limit == kUnlimited
                          ? (scenario.program ? client : Tr::tr("%1, no limit").arg(client))
                          : Tr::tr("%1, limit %2").arg(client, formatCount(scenario.client.limit))};
    if (scenario.clients > 1)
        parts << Tr::tr("%1 clients").arg(formatCount(scenario.clients));
    if (scenario.servers > 1)
        parts << Tr::tr("%1 servers").arg(formatCount(scenario.servers));
    if (!serverIsUnseen)
        parts << Tr::tr("seed %1").arg(scenario.seed);
    const std::vector<TimedEvent> events = timedEventsOf(scenario);
    if (!events.empty())
        parts
            << (events.size() == 1
                    ? events.front().text()
                    : Tr::tr("%1 timed commands").arg(formatCount(std::ssize(scenario.commands))));
    return parts.join(QStringLiteral(" · "));
}

QString captionOf(const Race &race)
{
    return race.lanes.empty() ? QString()
                              : Tr::tr("Simulated · %1 variants on the same jobs · seed %2")
                                    .arg(race.lanes.size())
                                    .arg(race.lanes.front().trace->scenario().seed);
}

void paintWaterfallWithLegend(Canvas &canvas, QSizeF size, const ShownRun &run, const Frame &frame,
                              bool bySlot)
{
    paintSpanLegend(canvas, {20, 2, size.width() - 40, 26}, {run.trace.get()}, bySlot,
                    Qt::AlignRight);
    paintWaterfall(canvas, QRectF({}, size).adjusted(0, 28, 0, -8), *run.trace,
                   {bySlot, Time(), run.end}, frame);
}

void paintPicture(Canvas &canvas, QSizeF size, View view, const ShownRun &run, Frame frame,
                  bool bySlot)
{
    frame.serverIsUnseen = run.serverIsUnseen;
    frame.largeType = view == View::Stage;
    paintUnderTitle(canvas, size, pictureScale(size), titleOf(run.trace->scenario()), run.caption(),
                    formatClock(frame.time, run.end), [&](QSizeF body) {
                        if (view == View::Stage)
                            paintStage(canvas, body, *run.trace, frame);
                        else if (view == View::Charts)
                            paintCharts(canvas, QRectF({}, body).adjusted(0, 8, 0, -6), *run.trace,
                                        frame, run.end);
                        else
                            paintWaterfallWithLegend(canvas, body, run, frame, bySlot);
                    });
}

void paintRacePicture(Canvas &canvas, QSizeF size, const Race &race, const QString &title,
                      const Frame &frame)
{
    paintUnderTitle(canvas, size, pictureScale(size) * 0.85, title, captionOf(race),
                    formatClock(frame.time, race.end()),
                    [&](QSizeF body) { paintRace(canvas, body - QSizeF(0, 6), race, frame); });
}

} // namespace qs
