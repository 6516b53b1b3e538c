#include "fleet_cards.h"

#include "fleet_plan.h"
#include "fleet_text.h"
#include "names.h"

namespace qs {
namespace {

constexpr double kCardInset = 10;
constexpr double kCardHead = 24;
constexpr double kDefenceLine = 18;
constexpr Type kCardTitleType{13, QFont::DemiBold};
constexpr CellSize kCardDot{Look::Dot, 8, 8, 8, 3};

/// Left to right, as on the stage of one client. A part that is not used is null.
struct ClientAreas
{
    ClientAreas(const Trace &trace, const QRectF &card)
    {
        const Scenario &scenario = trace.scenario();
        QRectF rest = card.adjusted(kCardInset, kCardHead, -kCardInset,
                                    hasDefenceLine(scenario) ? -kDefenceLine - 4 : -6);
        const auto ever = [&](Gauge gauge) { return trace.series(gauge).peak() > 0; };
        const bool rests = ever(Gauge::BackingOff) || ever(Gauge::Delayed);
        hasCaptions = rest.height() >= 70 && (rests || ever(Gauge::Queued));
        rest.setTop(rest.top() + (hasCaptions ? 20 : 0));
        const double share = rest.width() * 0.3;
        const auto cutLeft = [&](bool used) {
            const QRectF cut(rest.topLeft(), QSizeF(share, rest.height()));
            rest.setLeft(rest.left() + (used ? share + 10 : 0));
            return used ? cut : QRectF();
        };
        resting = cutLeft(rests);
        queue = cutLeft(ever(Gauge::Queued));
        flight = rest;
    }

    QRectF resting, queue, flight;
    bool hasCaptions = false;
};

/// With no line for those that do not fit, since the card's heading counts them.
StageGrid cardGrid(const Trace &trace, const QRectF &area, int wanted)
{
    constexpr int kMaxDrawn = 200;
    const auto fit = [](double length) {
        return static_cast<int>((length + kCardDot.gap) / (kCardDot.minWidth + kCardDot.gap));
    };
    return {area, std::min({wanted, fit(area.width()) * fit(area.height()), kMaxDrawn}),
            std::array{numberCell(trace.roster().size()), kLargeDotCell, kCardDot}};
}

QueuePath cardQueue(const Trace &trace, std::uint32_t client, const QRectF &area)
{
    const int wanted = trace.client(client).series(Gauge::Queued).peak();
    const QueuePath numbered(area, {22, trace.roster().size()}, wanted);
    const bool fits =
        numbered.capacity() >= wanted && numbered.bounds().height() <= area.height() + 4;
    return fits ? numbered : QueuePath(area, {kDotCell.minHeight, 0}, wanted);
}

void paintCardGround(Canvas &canvas, const QRectF &card, const QString &name, const Remark &remark)
{
    const Theme &theme = canvas.theme;
    canvas.box(card, 8, theme.tray(), QPen(theme.line, 1));
    QRectF row(card.left() + kCardInset, card.top() + 3, card.width() - 2 * kCardInset, 19);
    row.setLeft(row.left() + canvas.text(row, name, kCardTitleType, theme.text) + 8);
    canvas.clauses(row, remark.text, kSmallType,
                   remark.isAlarming ? theme.failed.strong : theme.muted(), Qt::AlignRight);
}

void paintDefenceLine(Canvas &canvas, const Trace &trace, std::uint32_t client, QRectF row,
                      Time moment)
{
    const Theme &theme = canvas.theme;
    const ClientSettings &settings = trace.scenario().client;
    const auto say = [&](const QString &text, bool isAlarming) {
        row.setLeft(row.left()
                    + canvas.clauses(row, text, kSmallType,
                                     isAlarming ? theme.failed.strong : theme.muted())
                    + 12);
    };
    if (settings.breaker.isOn()) {
        const Remark state = breakerRemark(trace, client, moment);
        canvas.glyph(state.isAlarming ? Glyph::Barred : Glyph::Tick,
                     {row.left() + 5, row.center().y()}, 4,
                     state.isAlarming ? theme.failed.strong : theme.ok.strong);
        row.setLeft(row.left() + 15);
        say(Tr::tr("breaker %1").arg(state.text), state.isAlarming);
    }
    if (settings.retry.budget.isOn()) {
        const Position position = trace.positionAt(moment);
        const Remark state = budgetRemark(trace, client, position);
        const double width = settings.breaker.isOn() ? 24 : 60;
        canvas.bar({row.left(), row.center().y() - 3, width, 6},
                   budgetTokens(trace, client, position) / settings.retry.budget.tokens,
                   state.isAlarming ? theme.failed : theme.ok);
        row.setLeft(row.left() + width + 6);
        say(state.text, state.isAlarming);
    }
}

/// One pip for each request, in runs of one style; where they are too many, one for several.
class PipRow
{
public:
    PipRow(Canvas &canvas, const QRectF &area, int most) : m_canvas(canvas), m_area(area)
    {
        constexpr double kNarrowest = 5;
        const int rows = std::max(1, static_cast<int>((area.height() + 3) / 21));
        m_rowPitch = std::min(27.0, (area.height() + 3) / rows);
        const int room = rows * static_cast<int>(area.width() / kNarrowest);
        m_each = std::max(1, (most + room - 1) / room);
        const int pips = std::max(1, (most + m_each - 1) / m_each);
        m_columns = std::max(static_cast<int>(area.width() / 14), (pips + rows - 1) / rows);
        m_room = rows * m_columns;
    }

    void add(int count, const QColor &fill, const QColor &edge)
    {
        const double pitch = m_area.width() / m_columns;
        for (m_requests += std::max(0, count);
             m_drawn < m_room && std::int64_t{m_drawn} * m_each < m_requests; ++m_drawn) {
            const int row = m_drawn / m_columns;
            const QRectF pip(m_area.left() + m_drawn % m_columns * pitch,
                             m_area.top() + row * m_rowPitch, pitch * 0.72, m_rowPitch - 3);
            m_canvas.box(pip, std::min(2.5, pip.width() / 3), fill, QPen(edge, 1));
        }
    }

private:
    Canvas &m_canvas;
    QRectF m_area;
    double m_rowPitch;
    int m_each;
    int m_columns;
    int m_room;
    int m_drawn = 0;
    std::int64_t m_requests = 0;
};

} // namespace

void layOutClientCard(StageLayout &layout, const Trace &trace, std::uint32_t client,
                      const QRectF &card, const Frame &frame)
{
    const ClientAreas areas(trace, card);
    const TracePart &part = trace.client(client);
    const Position position = trace.positionAt(frame.time);
    const auto peak = [&](Gauge gauge) { return part.series(gauge).peak(); };
    const auto seat = [&](const Stays &stays, const StageGrid &grid, Role role) {
        std::vector<Stay> found;
        stays.collect(position, Stays::Direction::OldestFirst, grid.capacity(), found);
        std::vector<bool> taken = fitIntoSeats(found, grid.capacity());
        for (const Stay &stay : found)
            layout.items.push_back({role, grid.look(), grid.cell(static_cast<int>(stay.seat)),
                                    stay.from, trace.event(stay.from).job()});
        return taken;
    };

    if (!areas.resting.isNull()) {
        seat(part.resting(),
             cardGrid(trace, areas.resting, peak(Gauge::BackingOff) + peak(Gauge::Delayed)),
             Role::Waiting);
    }
    if (!areas.queue.isNull()) {
        layout.addQueue(
            cardQueue(trace, client, areas.queue), Role::Waiting, trace, position,
            [&](Position at, std::size_t most) { return trace.queue(at, most, client); },
            Animations(trace, frame));
    }

    const int limit = part.count(Gauge::Limit, position);
    const StageGrid grid = cardGrid(trace, areas.flight,
                                    std::max(limit == kUnlimited ? 0 : limit, peak(Gauge::InSlot))
                                        + peak(Gauge::Bystanders));
    const std::vector<bool> taken = seat(part.inSlots(), grid, Role::Flying);
    int free = limit == kUnlimited ? 0
                                   : limit - part.count(Gauge::InSlot, position)
                                         - part.count(Gauge::Leaked, position);
    for (int index = 0; index < grid.capacity() && free > 0; ++index) {
        if (!taken[index] && free-- > 0)
            layout.emptyCells.push_back({grid.cell(index), grid.look(), true});
    }
}

void paintClientCard(Canvas &canvas, const Trace &trace, std::uint32_t client, const QRectF &card,
                     Time moment)
{
    paintCardGround(canvas, card, clientName(client),
                    clientRemark(trace, client, trace.positionAt(moment)));
    const ClientAreas areas(trace, card);
    if (!areas.queue.isNull())
        cardQueue(trace, client, areas.queue).paint(canvas);
    for (const auto &[area, caption] :
         {std::pair(areas.resting, trace.scenario().client.startDelay > Time()
                                       ? Tr::tr("Waiting")
                                       : Tr::tr("Backing off")),
          {areas.queue, Tr::tr("Queued")},
          {areas.flight, Tr::tr("In flight")}}) {
        if (areas.hasCaptions && !area.isNull())
            canvas.text({area.left(), area.top() - 20, area.width(), 18}, caption, kSmallType,
                        canvas.theme.muted());
    }
    paintDefenceLine(canvas, trace, client,
                     {card.left() + kCardInset, card.bottom() - kDefenceLine - 2,
                      card.width() - 2 * kCardInset, kDefenceLine},
                     moment);
}

void paintServerCard(Canvas &canvas, const Trace &trace, std::uint32_t server, const QRectF &card,
                     Time moment)
{
    const Theme &theme = canvas.theme;
    paintCardGround(canvas, card, serverName(server), serverRemark(trace, server, moment));
    const TracePart &part = trace.server(server);
    const Position position = trace.positionAt(moment);
    const auto count = [&](Gauge gauge) { return part.count(gauge, position); };
    const int capacity = trace.scenario().serverAt(moment, server).capacity;
    const int free = capacity == kUnlimited ? 0 : capacity - count(Gauge::Working);
    const int most = part.series(Gauge::Load).peak();
    const int wasted = count(Gauge::AbandonedWork);
    const int wastedInQueue =
        std::min(count(Gauge::Abandoned) - wasted, count(Gauge::ServerQueued));

    PipRow pips(canvas, card.adjusted(kCardInset, kCardHead, -kCardInset, -6),
                std::max(most, capacity == kUnlimited ? 0 : capacity));
    pips.add(wasted, theme.card, theme.failed.strong);
    pips.add(count(Gauge::Working) - wasted, theme.flight.strong, theme.flight.strong);
    pips.add(free, theme.card, theme.line);
    pips.add(wastedInQueue, theme.card, theme.failed.strong);
    const QColor waiting = blend(theme.card, theme.muted(), 0.5);
    pips.add(count(Gauge::ServerQueued) - wastedInQueue, waiting, waiting);
}

} // namespace qs
