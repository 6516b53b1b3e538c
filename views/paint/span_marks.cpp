#include "span_marks.h"

#include "format.h"
#include "names.h"
#include "strategies.h"

namespace qs {
namespace {

struct Stroke
{
    QColor colour;
    double thickness;
    double dash = 0; ///< None: a solid line.
    double gap = 0;
};

Stroke strokeOf(const Theme &theme, Doing doing)
{
    switch (doing) {
    case Doing::StartDelay:
        return {theme.muted(), 2, 2, 4};
    case Doing::WaitsForResume:
        return {theme.failed.strong, 6, 2, 6};
    case Doing::WaitsForRate:
        return {theme.flight.strong, 4, 3, 4};
    case Doing::WaitsForBatch:
        return {theme.backoff.strong, 2, 12, 4};
    case Doing::WaitsForObject:
        return {theme.ok.strong, 1, 6, 3};
    case Doing::WaitsForConnection:
        return {theme.bystander.strong, 2, 6, 4};
    case Doing::BacksOff:
        return {theme.backoff.strong, 4};
    default:
        return {blend(theme.card, theme.muted(), 0.65), 2};
    }
}

QColor colourOfAttempt(const Theme &theme, Status status)
{
    return status == Status::None ? theme.flight.strong
           : isSuccess(status)    ? theme.ok.strong
           : isFailure(status)    ? theme.failed.strong
                                  : theme.muted();
}

void paintWait(Canvas &canvas, const QRectF &box, const Stroke &stroke)
{
    const double thickness = std::min(stroke.thickness, std::max(1.0, box.height() / 3));
    const QRectF line(box.left(), box.center().y() - thickness / 2, box.width(), thickness);
    if (stroke.dash == 0 || box.height() < 6) {
        // Too thin for dashes, a wait is paler, so that a mass of them is not taken for bars.
        canvas.fill(line, stroke.dash == 0 ? stroke.colour
                                           : blend(canvas.theme.card, stroke.colour, 0.55));
        return;
    }
    const double pitch = stroke.dash + stroke.gap;
    for (int dash = 0; dash * pitch < line.width(); ++dash) {
        canvas.fill({line.left() + dash * pitch, line.top(),
                     std::min(stroke.dash, line.width() - dash * pitch), thickness},
                    stroke.colour);
    }
}

std::vector<Doing> waitsOf(const Trace &trace)
{
    const Scenario &scenario = trace.scenario();
    const ClientSettings &client = scenario.client;
    const auto ever = [&](Gauge gauge) { return trace.series(gauge).everChanged(); };
    const std::pair<Doing, bool> possible[] = {
        {Doing::StartDelay, client.startDelay > Time()},
        {Doing::WaitsForSlot,
         !scenario.program && !strategyOf(client).startsInBatches && ever(Gauge::Queued)},
        {Doing::WaitsForProgram, scenario.program.has_value()},
        {Doing::WaitsForResume, trace.usedFeatures().held},
        {Doing::WaitsForRate, client.rate.isOn()},
        {Doing::WaitsForBatch, strategyOf(client).startsInBatches},
        {Doing::WaitsForObject, strategyOf(client).lendsObjects},
        {Doing::WaitsForConnection, ever(Gauge::AwaitingConnection)},
        {Doing::BacksOff, client.retry.max > 0 || ever(Gauge::BackingOff)},
        {Doing::WaitsInServerQueue, ever(Gauge::ServerQueued)},
        {Doing::Sends, scenario.network.uplinkBytesPerSecond.has_value()},
        {Doing::InjectedFault, trace.hasUpstream()}};
    std::vector<Doing> waits;
    for (const auto &[doing, used] : possible) {
        if (used)
            waits.push_back(doing);
    }
    return waits;
}

} // namespace

void paintSpan(Canvas &canvas, const QRectF &box, Doing doing, Status status)
{
    const Theme &theme = canvas.theme;
    const double inset = box.height() >= 6 ? box.height() * 0.12 : 0;
    QRectF bar = box.adjusted(0, inset, 0, -inset);
    bar.setWidth(std::max(bar.width(), 2.0));
    const double rim = std::min(1.5, bar.height() / 4);
    switch (doing) {
    case Doing::Attempt:
    case Doing::Ends:
        if (bar.height() >= 8 && bar.width() >= 8)
            canvas.box(bar, 2.5, colourOfAttempt(theme, status));
        else
            canvas.fill(bar, colourOfAttempt(theme, status));
        break;
    case Doing::InjectedFault: // Square, and with a notch, so that it differs without colour too.
        canvas.fill(bar, theme.bystander.strong);
        if (bar.height() >= 8)
            canvas.fill({bar.left(), bar.center().y() - 1, bar.width(), 2}, theme.card);
        break;
    case Doing::IdleSlot:
        canvas.fill(bar, blend(theme.backoff.wash, theme.backoff.strong, 0.12));
        break;
    case Doing::WaitsInServerQueue: // The attempt's bar, hollow.
        if (bar.width() > 2 * rim + 1)
            canvas.fill(bar.adjusted(rim, rim, -rim, -rim), theme.card);
        break;
    case Doing::Sends: // The attempt's bar, with a stripe.
        if (bar.width() > 2 * rim + 1)
            canvas.fill({bar.left() + rim, bar.center().y() - rim / 2, bar.width() - rim, rim},
                        theme.card);
        break;
    default:
        paintWait(canvas, box, strokeOf(theme, doing));
    }
}

void paintSpanLegend(Canvas &canvas, const QRectF &area, const std::vector<const Trace *> &traces,
                     bool bySlot, Qt::Alignment side)
{
    std::vector<std::pair<Doing, Status>> entries;
    if (bySlot)
        entries.emplace_back(Doing::IdleSlot, Status::None);
    for (const Trace *trace : traces) {
        for (const Doing doing : waitsOf(*trace)) {
            const std::pair entry(doing, Status::None);
            if ((!bySlot || doing >= Doing::WaitsForConnection)
                && std::ranges::count(entries, entry) == 0)
                entries.push_back(entry);
        }
    }
    for (const Status status : {Status::None, Status::Ok, Status::ServerError})
        entries.emplace_back(Doing::Attempt, status);

    double markWidth = 20;
    double gap = 18;
    const auto width = [&] {
        double all = 6 - gap;
        for (const auto &[doing, status] : entries)
            all += markWidth + Canvas::widthOf(doingName(doing, status), kSmallType) + gap;
        return all;
    };
    if (width() > area.width()) {
        markWidth = 12;
        gap = 13;
    }
    // If room is short, entries that the stage makes obvious are dropped first, and failures last.
    for (const Status evident : {Status::None, Status::Ok}) {
        if (width() > area.width())
            std::erase(entries, std::pair(Doing::Attempt, evident));
    }
    while (!entries.empty() && width() > area.width())
        entries.erase(entries.begin());
    double x = side == Qt::AlignLeft ? area.left() : area.right() - width();
    for (const auto &[doing, status] : entries) {
        const QRectF mark(x, area.center().y() - 7, markWidth, 14);
        if (doing == Doing::WaitsInServerQueue || doing == Doing::Sends)
            paintSpan(canvas, mark, Doing::Attempt, Status::None);
        paintSpan(canvas, mark, doing, status);
        x += markWidth + gap
             + canvas.text({x + markWidth + 6, area.top(), 200, area.height()},
                           doingName(doing, status), kSmallType, canvas.theme.muted());
    }
}

} // namespace qs
