#include "fleet_stage.h"

#include "fleet_cards.h"
#include "fleet_plan.h"
#include "fleet_text.h"
#include "fleet_wires.h"
#include "job_state.h"
#include "stage_items.h"

#include <bit>

namespace qs {
namespace {

constexpr Time kLately = std::chrono::seconds(5);

/// How a square of a heat strip looks.
struct Square
{
    QColor fill;
    std::optional<Glyph> glyph = {};
    int count = 0; ///< Written in it, if there is room.
    bool isPale = false;
};

Opened openedIn(const Trace &trace, const Frame &frame)
{
    if (frame.selected == JobId::None)
        return frame.opened;
    const JobState job = jobState(trace, frame.selected, frame.time);
    return {trace.roster().clientOf(job.id),
            job.request ? std::optional(job.server) : std::nullopt};
}

class FleetPainter
{
public:
    FleetPainter(Canvas &canvas, QSizeF size, const Trace &trace, const Frame &frame)
        : m_canvas(canvas), m_theme(canvas.theme), m_trace(trace), m_frame(frame),
          m_plan(trace, size), m_opened(openedIn(trace, frame)),
          m_position(trace.positionAt(frame.time)),
          m_earlier(trace.positionAt(frame.time - kLately))
    {}

    StageLayout paint()
    {
        paintBalancer();
        paintFleetWires(m_canvas, m_trace, m_plan, m_earlier, m_position);
        paintClients();
        paintServers();
        paintFigures();

        const Animations animations = animationsInFleet(m_trace, m_plan, m_frame);
        StageLayout layout{.stream = animations.stream()};
        for (const Token &token : animations.tokens())
            layout.addToken(token);
        for (const auto &[client, card] : m_plan.clients.cards(m_opened.client))
            layOutClientCard(layout, m_trace, client, card, m_frame);
        for (const EmptyCell &slot : layout.emptyCells)
            m_canvas.box(slot.rect, cornerOf(slot.rect, slot.look), {},
                         QPen(blend(m_theme.card, m_theme.muted(), 0.5), 1));
        paintStageItems(m_canvas, m_trace, layout, m_frame.time);
        paintStageTokens(m_canvas, layout, m_frame);
        return layout;
    }

private:
    int lately(const Series &series) const
    {
        return std::max(0, series.at(m_position) - series.at(m_earlier));
    }
    int lately(Gauge gauge) const { return lately(m_trace.series(gauge)); }

    void paintHeading(const QRectF &column, const QString &title, const Remark &remark = {})
    {
        QRectF row(column.left(), 10, column.width() + 8, 26);
        row.setLeft(row.left() + m_canvas.text(row, title, kHeadingType, m_theme.text) + 8);
        m_canvas.clauses(row, remark.text, kLabelType,
                         remark.isAlarming ? m_theme.failed.strong : m_theme.muted());
    }

    void paintBalancer()
    {
        const bool balances = m_plan.servers.count() > 1;
        const QRectF &box = m_plan.balancer;
        m_canvas.text({box.left() - 20, 10, box.width() + 40, 26},
                      balances ? Tr::tr("Balancer") : Tr::tr("Traffic"), kHeadingType, m_theme.text,
                      Qt::AlignHCenter);
        m_canvas.box(box.adjusted(0, 0, 0, balances ? 0 : -38), 11, m_theme.flight.wash,
                     QPen(m_theme.flight.strong, 1.3));
        const double seconds =
            toSeconds(std::clamp<Time>(m_frame.time, std::chrono::seconds(1), kLately));
        const double rate = lately(Gauge::Requests) / seconds;
        const auto say = [&](double top, const QString &text, Type type, const QColor &colour) {
            m_canvas.text({box.left(), box.top() + top, box.width(), 20}, text, type, colour,
                          Qt::AlignHCenter);
        };
        say(6, formatNumber(rate, rate < 10 ? 1 : 0), kHeadingType, m_theme.text);
        say(25, Tr::tr("requests/s"), kSmallType, m_theme.muted());
        if (balances) {
            const QStringList policies{Tr::tr("round robin"), Tr::tr("random"),
                                       Tr::tr("least\nconnections"), Tr::tr("two choices")};
            const QStringList words =
                policies.at(static_cast<int>(m_trace.scenario().balancer.policy)).split(u'\n');
            double top = words.size() > 1 ? 80 : 88;
            for (const QString &word : words)
                say(std::exchange(top, top + 15), word, kSmallType, m_theme.text);
        }
    }

    void paintSquare(const QRectF &rect, const Square &square)
    {
        if (rect.width() < 11) {
            m_canvas.fill(rect, square.fill);
            return;
        }
        m_canvas.box(rect, rect.width() / 5, square.fill);
        if (square.glyph)
            m_canvas.glyph(*square.glyph, rect.center(), rect.width() / 4.6, m_theme.onStrong);
        else if (square.count > 0
                 && rect.width() >= std::max(
                        20.0, Canvas::widthOf(QString::number(square.count), kSmallType) + 2))
            m_canvas.text(rect, QString::number(square.count), kSmallType,
                          square.isPale ? m_theme.text : m_theme.onStrong, Qt::AlignHCenter);
    }

    void paintLegend(QRectF row, const std::vector<std::pair<Square, QString>> &entries)
    {
        for (const auto &[square, name] : entries) {
            if (18 + Canvas::widthOf(name, kSmallType) > row.width())
                break;
            paintSquare({row.left(), row.center().y() - 6.5, 13, 13}, square);
            row.setLeft(row.left() + 18);
            row.setLeft(row.left() + m_canvas.text(row, name, kSmallType, m_theme.muted()) + 12);
        }
    }

    void paintOpening(const FleetColumn &column, std::optional<std::uint32_t> opened,
                      const QString &hint)
    {
        if (!m_frame.opensParts)
            return;
        if (opened && *opened < column.count()) {
            const QRectF cell = column.cell(*opened);
            const double out = column.isHeatStrip() ? 2 : 0;
            m_canvas.box(cell.adjusted(-out, -out, out, out), std::min(8.0, cell.width() / 4), {},
                         QPen(m_theme.text, 1.6));
        } else if (column.isHeatStrip()) {
            m_canvas.box(column.openedCard(), 8, {}, QPen(m_theme.line, 1, Qt::DashLine));
            m_canvas.text(column.openedCard(), hint, kSmallType, m_theme.muted(), Qt::AlignHCenter);
        }
    }

    void paintClients()
    {
        const Square idle{blend(m_theme.waiting.wash, m_theme.muted(), 0.12)};
        const Square busy{m_theme.flight.strong};
        const Square resting{m_theme.backoff.strong, Glyph::Restart};
        const Square barred{m_theme.failed.strong, Glyph::Barred};
        const ClientSettings &settings = m_trace.scenario().client;
        const FleetColumn &column = m_plan.clients;
        for (std::uint32_t index = 0; column.isHeatStrip() && index < column.count(); ++index) {
            const TracePart &client = m_trace.client(index);
            const auto breaker = m_trace.latest<BreakerChanged>(client, m_position);
            const int inFlight = client.count(Gauge::InFlight, m_position);
            paintSquare(column.cell(index),
                        breaker && breaker->state != BreakerState::Closed ? barred
                        : client.count(Gauge::BackingOff, m_position) > 0 ? resting
                        : inFlight > 0 ? Square{busy.fill, {}, inFlight}
                                       : idle);
        }
        if (column.isHeatStrip()) {
            std::vector<std::pair<Square, QString>> entries{{busy, Tr::tr("in flight")}};
            if (settings.retry.base > Time() || m_trace.series(Gauge::BackingOff).everChanged())
                entries.emplace_back(resting, Tr::tr("backing off"));
            if (settings.breaker.isOn())
                entries.emplace_back(barred, Tr::tr("breaker open"));
            entries.emplace_back(idle, Tr::tr("idle"));
            paintLegend(column.legend(), entries);
        }
        for (const auto &[client, card] : column.cards(m_opened.client))
            paintClientCard(m_canvas, m_trace, client, card, m_frame.time);
        paintOpening(column, m_opened.client, Tr::tr("Click a client to open it"));

        const auto count = [this](Gauge gauge) {
            return formatCount(m_trace.count(gauge, m_position));
        };
        const QString load = m_trace.count(Gauge::Queued, m_position) > 0
                                 ? Tr::tr("%1 in flight, %2 queued")
                                       .arg(count(Gauge::InFlight), count(Gauge::Queued))
                                 : Tr::tr("%1 in flight").arg(count(Gauge::InFlight));
        paintHeading(column.area(),
                     plural(column.count(), Tr::tr("1 client"), Tr::tr("%1 clients")), {load});
    }

    void paintServers()
    {
        const FleetColumn &column = m_plan.servers;
        std::vector<int> loads;
        int out = 0;
        for (std::uint32_t index = 0; index < column.count(); ++index) {
            const bool isOut = ejectedUntil(m_trace, index, m_frame.time, m_position)
                               || m_trace.scenario().serverAt(m_frame.time, index).down;
            out += isOut ? 1 : 0;
            loads.push_back(isOut ? -1 : m_trace.server(index).count(Gauge::Load, m_position));
        }
        if (column.isHeatStrip())
            paintHeatOfServers(loads, out > 0);
        for (const auto &[server, card] : column.cards(m_opened.server))
            paintServerCard(m_canvas, m_trace, server, card, m_frame.time);
        paintOpening(column, m_opened.server, Tr::tr("Click a server to open it"));

        const int load = m_trace.count(Gauge::Load, m_position);
        const int abandoned = m_trace.count(Gauge::Abandoned, m_position);
        QString text = plural(load, Tr::tr("1 request"), Tr::tr("%1 requests"));
        if (abandoned > 0)
            text = Tr::tr("%1 of %2 requests abandoned")
                       .arg(formatCount(abandoned), formatCount(std::max(load, abandoned)));
        else if (out > 0 && column.isHeatStrip())
            text = Tr::tr("%1; %2 down or ejected").arg(text, formatCount(out));
        paintHeading(column.area(),
                     plural(column.count(), Tr::tr("1 server"), Tr::tr("%1 servers")),
                     {text, 2 * abandoned > load});
    }

    /// A load of -1 stands for a server that is down or ejected.
    void paintHeatOfServers(const std::vector<int> &loads, bool anyIsOut)
    {
        // A scale in doublings stays put while the loads move a little.
        const int most =
            static_cast<int>(std::bit_ceil<unsigned>(std::max(8, std::ranges::max(loads))));
        const auto squareOf = [&](int load) {
            return load < 0 ? Square{m_theme.failed.strong, Glyph::Cross}
                            : Square{blend(m_theme.flight.wash, m_theme.flight.strong,
                                           1.0 * load / most),
                                     {},
                                     load,
                                     load <= 0.6 * most};
        };
        for (std::uint32_t index = 0; index < loads.size(); ++index)
            paintSquare(m_plan.servers.cell(index), squareOf(loads[index]));
        std::vector<std::pair<Square, QString>> entries{
            {squareOf(0), Tr::tr("idle")},
            {squareOf(most), Tr::tr("%1 requests").arg(formatCount(most))}};
        if (anyIsOut)
            entries.emplace_back(squareOf(-1), Tr::tr("down or ejected"));
        paintLegend(m_plan.servers.legend(), entries);
    }

    void paintFigures()
    {
        const ClientSettings &client = m_trace.scenario().client;
        paintHeading(m_plan.figures, Tr::tr("Last %1").arg(formatTime(kLately)));
        std::vector<std::tuple<int, QString, QColor>> figures{
            {lately(Gauge::Ok), Tr::tr("ok"), m_theme.ok.strong},
            {lately(Gauge::Failed), Tr::tr("failed"), m_theme.failed.strong}};
        if (client.breaker.isOn() || m_trace.series(Gauge::Rejected).everChanged())
            figures.emplace_back(lately(Gauge::Rejected), Tr::tr("rejected"),
                                 m_theme.backoff.strong);
        const int extra = lately(Gauge::Attempts) - lately(Gauge::FirstAttempts);
        const bool retries = client.retry.max > 0;
        if (retries || client.hedge.isOn() || extra > 0)
            figures.emplace_back(extra,
                                 !client.hedge.isOn()
                                     ? plural(extra, Tr::tr("retry"), Tr::tr("retries"))
                                 : retries ? Tr::tr("resent")
                                           : plural(extra, Tr::tr("hedge"), Tr::tr("hedges")),
                                 m_theme.text);
        QRectF row(m_plan.figures.topLeft(), QSizeF(m_plan.figures.width(), 28));
        for (const auto &[count, name, colour] : figures) {
            m_canvas.text(row, formatCount(count),
                          {count < 10'000      ? 24
                           : count < 1'000'000 ? 17
                                               : 13,
                           QFont::DemiBold},
                          count > 0 ? colour : m_theme.muted());
            m_canvas.text(row.translated(0, 22), name, {13}, m_theme.muted());
            row.translate(0, std::min(66.0, m_plan.figures.height() / 4));
        }
    }

    Canvas &m_canvas;
    const Theme &m_theme;
    const Trace &m_trace;
    const Frame &m_frame;
    FleetPlan m_plan;
    Opened m_opened;
    Position m_position;
    Position m_earlier;
};

} // namespace

StageLayout paintFleetStage(Canvas &canvas, QSizeF size, const Trace &trace, const Frame &frame)
{
    return FleetPainter(canvas, size, trace, frame).paint();
}

} // namespace qs
