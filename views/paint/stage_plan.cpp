#include "stage_plan.h"

#include "strategies.h"

namespace qs {
namespace {

constexpr double kMargin = 20;
constexpr double kMeterHeight = 26;

bool hasBystanders(const Trace &trace)
{
    // A million groups are not searched for each frame: past the first few, the trace tells.
    const JobGroups &groups = trace.roster().groups();
    const auto few = std::ranges::next(groups.begin(), 100, groups.end());
    return trace.stays(Place::Bystanders).size() > 0
           || std::ranges::any_of(groups.begin(), few, [](const JobGroup &group) {
                  return group.bypass && group.count > 0;
              });
}

std::vector<StagePart> partsOf(const Trace &trace)
{
    const Scenario &scenario = trace.scenario();
    const ClientSettings &client = scenario.client;
    constexpr std::size_t kManyTasks = 50;
    const std::pair<StagePart, bool> uses[] = {
        {StagePart::Fault, client.fault != Fault::None},
        {StagePart::Pool, strategyOf(client).lendsObjects},
        {StagePart::Batch, strategyOf(client).startsInBatches},
        {StagePart::MovingLimit, strategyOf(client).movesLimit},
        {StagePart::Breaker, client.breaker.isOn()},
        {StagePart::Budget, client.retry.budget.isOn()},
        {StagePart::Hedge, client.hedge.isOn()},
        {StagePart::Rate, client.rate.isOn()},
        {StagePart::Tasks,
         !scenario.program && !trace.watch()
             && (client.spawn != Spawn::Eager || trace.roster().size() >= kManyTasks)},
        {StagePart::Connections, scenario.network.connections != kUnlimited},
        {StagePart::Uplink, scenario.network.uplinkBytesPerSecond.has_value()},
        {StagePart::Shedding, trace.usedFeatures().serverSheds},
        {StagePart::ServerRate, trace.usedFeatures().serverHasRate},
        {StagePart::ServerPace, trace.usedFeatures().serverHasPace}};
    std::vector<StagePart> parts;
    for (const auto &[part, used] : uses) {
        if (used)
            parts.push_back(part);
    }
    return parts;
}

bool backsOff(const Trace &trace)
{
    return trace.series(Gauge::BackingOff).peak() > 0;
}

/// Whether a track leads up to the far end of the queue.
bool queuesAgain(const Trace &trace)
{
    return !trace.requeues().empty() && trace.series(Gauge::Queued).peak() > 0;
}

int slotsToDraw(const Trace &trace, Time moment)
{
    const bool isSetByHand =
        std::ranges::any_of(trace.scenario().commands, [](const Command &command) {
            return command.as<SetLimit>() != nullptr;
        });
    const Position to = isSetByHand ? trace.positionAt(moment) : trace.size();
    const Position from = isSetByHand ? trace.positionAt(moment - std::chrono::seconds(3)) : 0;
    const int limit = trace.series(Gauge::Limit).peak(isSetByHand ? to : 0, to);
    const int taken = std::max(trace.series(Gauge::InSlot).peak(from, to),
                               trace.count(Gauge::InSlot, to) + trace.count(Gauge::Leaked, to));
    return std::max({limit == kUnlimited ? 0 : limit, taken, trace.seatsUsed(Place::Pool),
                     isSetByHand ? 0 : trace.seatsUsed(Place::Slots)});
}

/// As large as the stage allows, or smaller if the slots then have room to be lanes or rows.
double tokenDiameter(QSizeF body, int count)
{
    constexpr double kSmallest = 23;
    // A tall stage has room for more rows of the queue, and so needs fewer tokens in each.
    const double across = body.width() / 29 + std::max(0.0, body.height() - body.width() / 2) / 40;
    const double largest = std::clamp(std::min(body.height() / 7.5, across), 24.0, 36.0);
    // The track below the slots takes one more.
    const auto toFit = [&](int rows, double share, double extra) {
        return std::floor((body.height() - 8 - rows * extra) / (rows * share + 1));
    };
    for (const double fit : {toFit(count, 1.2, 23), toFit(count, 1, 7),
                             std::min(26.0, toFit((count + 1) / 2, 1, 7))}) {
        if (fit >= kSmallest)
            return std::min(largest, fit);
    }
    return largest;
}

/// A grid at the foot of `column`, which gives up that and room for a caption.
StageGrid cutFoot(QRectF &column, double height, int count, std::span<const CellSize> sizes)
{
    const QRectF foot(column.left(), column.bottom() - height, column.width(), height);
    const double needed = StageGrid(foot, count, sizes).bounds().height();
    column.setBottom(column.bottom() - needed - StagePlan::kCaptionHeight - 4);
    return {foot.translated(0, height - needed), count, sizes};
}

} // namespace

StagePlan::StagePlan(const Trace &trace, QSizeF size, Time moment)
{
    constexpr double kTop = 10 + kHeadingHeight;
    const QRectF body(kMargin, kTop, size.width() - 2 * kMargin,
                      std::max(100.0, placeMeters(trace, size) - 4 - kTop));
    const int count = slotsToDraw(trace, moment);
    token = {tokenDiameter(body.size(), count + (hasBystanders(trace) ? 2 : 0)),
             trace.roster().size()};
    placeColumns(trace, body);

    const double band = token.height + 8;
    placeSlots(trace, count, flightColumn.adjusted(0, 0, 0, -band));
    placeServer(trace, serverColumn.adjusted(0, 0, 0, -band));
    const bool hasWaits =
        backsOff(trace) || queuesAgain(trace) || trace.scenario().client.startDelay > Time();
    returnY = hasWaits ? body.bottom() - token.height / 2
                       : (serverBox | flight.bounds() | bystanders.bounds()).bottom() + 8
                             + token.height / 2;
    placeWaits(trace, queueColumn.adjusted(0, 0, 0, hasWaits ? -band : 0));

    done = doneColumn;
    if (strategyOf(trace.scenario().client).lendsObjects) {
        poolLog = done.adjusted(0, done.height() * 0.66, 0, 0);
        done.setBottom(poolLog.top() - kCaptionHeight - 2);
    }
}

double StagePlan::placeMeters(const Trace &trace, QSizeF size)
{
    const double width = size.width() - 2 * kMargin;
    const std::vector<StagePart> parts = partsOf(trace);
    // The pool's meter is first, and takes a whole row.
    const bool hasPool = strategyOf(trace.scenario().client).lendsObjects;
    const int count = static_cast<int>(parts.size());
    const int perRow = std::clamp(static_cast<int>(width / 360), 1, std::clamp(count, 1, 2));
    const int skipped = hasPool ? perRow - 1 : 0;
    const int rows = (count + skipped + perRow - 1) / perRow;
    const double top = size.height() - 6 - rows * kMeterHeight;
    for (int index = 0; index < count; ++index) {
        const bool whole = parts[index] == StagePart::Pool;
        const int cell = whole ? 0 : index + skipped;
        const int row = cell / perRow;
        const double each = (width + kMargin) / perRow;
        meters.emplace_back(parts[index],
                            QRectF(kMargin + cell % perRow * each, top + row * kMeterHeight,
                                   whole ? width : each - kMargin, kMeterHeight));
    }
    return top;
}

void StagePlan::placeColumns(const Trace &trace, const QRectF &body)
{
    const double gutter = token.width + 10;
    // A waiting spot and the track, and then room for a refused request to the server and back.
    const double middle = 2 * token.width + 19;
    const double width = body.width() - 2 * gutter - middle;
    const bool serverIsWide =
        trace.usedFeatures().serverHasQueue || trace.series(Gauge::Abandoned).peak() > 0;
    double left = body.left();
    const auto next = [&](double share, double gap) {
        return QRectF(std::exchange(left, left + share * width + gap), body.top(), share * width,
                      body.height());
    };
    const double queueShare = std::max(serverIsWide ? 0.19 : 0.22, (2 * token.width + 26) / width);
    const double serverShare = serverIsWide ? 0.21 : 0.155;
    queueColumn = next(queueShare, gutter);
    flightColumn = next(0.685 - queueShare - serverShare, middle);
    serverColumn = next(serverShare, gutter);
    doneColumn = next(0.315, 0);
    waitingX = flightColumn.right() + 3 + token.width / 2;
    entryX = flightColumn.left() - gutter / 2;
    exitX = waitingX + token.width + 2;
    doneX = doneColumn.left() - gutter / 2;
}

void StagePlan::placeSlots(const Trace &trace, int count, QRectF area)
{
    const std::array sizes{
        CellSize{Look::Lane, area.width(), token.height + 23, token.height * 4.2, token.height / 5},
        CellSize{Look::Row, token.width + 66, token.height + 3, token.height + 14, 4},
        numberCell(trace.roster().size()), kLargeDotCell, kDotCell};
    if (!hasBystanders(trace)) {
        flight = {area, count, sizes};
        return;
    }
    const int others = trace.seatsUsed(Place::Bystanders);
    const double height = std::max(token.height + 6, area.height() * (others > 1 ? 0.3 : 0.2));
    const QRectF foot = cutFoot(area, height, others, sizes).bounds();
    flight = {area, count, sizes};
    bystanders = {foot.translated(0, flight.bounds().bottom() - area.bottom()), others, sizes};
}

void StagePlan::placeServer(const Trace &trace, QRectF area)
{
    const UsedFeatures &uses = trace.usedFeatures();
    const auto isInRows = [](const StageGrid &grid) {
        return !grid.isUsed() || (grid.columns() == 1 && grid.look() <= Look::Row);
    };
    serverMirrorsSlots =
        !uses.serverHasCapacity && !uses.serverHangs && isInRows(flight) && isInRows(bystanders)
        && trace.series(Gauge::Abandoned).peak() == 0 && trace.series(Gauge::Hedges).peak() == 0
        && (!trace.scenario().client.parts.isOn() || trace.scenario().client.parts.atOnce == 1);
    serverBox = area;
    serverBox.setBottom((flight.bounds() | bystanders.bounds()).bottom());
    if (serverMirrorsSlots)
        return;

    const std::array sizes{CellSize{Look::Row, 96, 24, 40, 4}, numberCell(trace.roster().size()),
                           kLargeDotCell, kDotCell};
    QRectF rest = area.adjusted(7, 7, -7, -7);
    if (uses.serverHangs) {
        hang = cutFoot(rest, std::max(9.0, rest.height() * 0.2), trace.seatsUsed(Place::Hang),
                       std::span(sizes).subspan(1));
        serverBox = area;
    }
    const int capacity =
        trace.scenario().hidesServer ? kUnlimited : trace.scenario().serverAtStart(0).capacity;
    work = {rest.adjusted(0, 0, 0, uses.serverHasQueue ? -rest.height() * 0.6 : 0),
            std::max(capacity == kUnlimited ? 0 : capacity, trace.seatsUsed(Place::Work)), sizes};
    double bottom = work.bounds().bottom();
    if (uses.serverHasQueue) {
        rest.setTop(bottom + kCaptionHeight + 4);
        const int waiting = trace.series(Gauge::ServerQueued).peak();
        serverQueue = {rest, {22, trace.roster().size()}, waiting};
        if (serverQueue.capacity() < waiting || serverQueue.bounds().height() > rest.height())
            serverQueue = {rest, {kDotCell.minHeight, 0}, waiting};
        bottom = serverQueue.capacity() < waiting ? serverQueue.footer().bottom()
                                                  : serverQueue.bounds().bottom();
    }
    serverBox.setBottom(std::max(serverBox.bottom(), bottom + 7));
}

void StagePlan::placeWaits(const Trace &trace, QRectF area)
{
    const bool delays = trace.scenario().client.startDelay > Time();
    const int queued = trace.series(Gauge::Queued).peak();
    const int areas = int{delays} + int{backsOff(trace)};
    const std::array sizes{CellSize{Look::TokenOnly, token.width, token.height, token.height, 5},
                           numberCell(trace.roster().size()), kLargeDotCell, kDotCell};
    QRectF waits = area.adjusted(queuesAgain(trace) ? token.width + 9 : 0, 0, 0, 0);
    const double queueHeight = token.height + 10 + (queued > 0 ? StageGrid::kFooterHeight : 0);
    const double height =
        std::max(kDotCell.minHeight,
                 (area.height() - queueHeight) / std::max(1, areas) * (queued > 8 ? 0.6 : 1)
                     - kCaptionHeight - 4);
    if (backsOff(trace)) {
        const double bottom = waits.bottom();
        backoff = cutFoot(waits, height, trace.seatsUsed(Place::Backoff), sizes);
        if (backoff.capacity() >= trace.seatsUsed(Place::Backoff))
            backoff.standOn(bottom);
    }
    if (delays)
        delay = cutFoot(waits, height, trace.seatsUsed(Place::Delay), sizes);

    area.setBottom(waits.bottom());
    if (areas == 0 && flight.look() <= Look::Row) // Level with the first slot.
        area.setTop(anchorOf(flight.cell(0), flight.look()).y() - token.height / 2 - 3);
    // Those who start at once pass through it too.
    const int passing = std::min<int>(kMaxFollowed, trace.seatsUsed(Place::Slots));
    queue = {area, token, queued + (queued > 0 ? passing : 0), queuesAgain(trace)};
}

QPointF StagePlan::anchorOf(const QRectF &cell, Look look, double progress) const
{
    if (look != Look::Lane)
        return {cell.left() + (cell.height() - token.height + token.width) / 2, cell.center().y()};
    const double pad = 3 + (cell.height() - token.height - 23) * 0.42;
    const double inset = 9 + token.width / 2;
    return {std::lerp(cell.left() + inset, cell.right() - inset, progress),
            cell.bottom() - pad - token.height / 2};
}

QRectF StagePlan::wordsOf(const QRectF &cell, Look look) const
{
    const QRectF first = token.at(anchorOf(cell, look));
    if (look == Look::Lane)
        return {QPointF(cell.left() + 12, std::max(cell.top() + 2, first.top() - 32)),
                QPointF(cell.right() - 12, first.top())};
    return {QPointF(first.right() + 7, cell.top()), cell.bottomRight() - QPointF(10, 0)};
}

QRectF StagePlan::doneRow(double index) const
{
    const double height = std::max(35.0, token.height + 8);
    return {done.left(), done.top() + index * (height + 4), done.width(), height};
}

QPointF StagePlan::doneAnchor(double index) const
{
    return anchorOf(doneRow(index), Look::Row);
}

int StagePlan::doneRows() const
{
    const double pitch = doneRow(1).top() - done.top();
    return std::max(1, static_cast<int>((done.height() + 4 - StageGrid::kFooterHeight) / pitch));
}

} // namespace qs
