#include "stage.h"

#include "explain.h"
#include "fleet_stage.h"
#include "names.h"
#include "stage_headings.h"
#include "stage_items.h"
#include "stage_meters.h"
#include "stage_tracks.h"
#include "strategies.h"

namespace qs {
namespace {

class StagePainter
{
public:
    StagePainter(Canvas &canvas, QSizeF size, const Trace &trace, const Frame &frame)
        : m_canvas(canvas), m_theme(canvas.theme), m_trace(trace), m_frame(frame),
          m_position(trace.positionAt(frame.time)), m_plan(trace, size, frame.time),
          m_layout(layOutStage(trace, m_plan, frame)), m_gate(gateAt(trace, frame))
    {}

    StageLayout paint()
    {
        paintTracks();
        m_plan.queue.paint(m_canvas);
        paintBarrier();
        m_canvas.box(m_plan.serverBox, 11, m_theme.tray(), QPen(m_theme.line, 1));
        if (m_plan.serverQueue.capacity() > 0)
            m_plan.serverQueue.paint(m_canvas);
        paintRefusing();
        paintWires();
        for (const EmptyCell &emptyCell : m_layout.emptyCells)
            paintEmptyCell(emptyCell);
        paintStageItems(m_canvas, m_trace, m_layout, m_frame.time, &m_plan);
        paintStageHeadings(m_canvas, m_trace, m_plan, m_frame);
        for (const auto &[rect, text] : m_layout.overflows)
            m_canvas.firstThatFits(rect, {text, text.section(u' ', 0, 0)}, kSmallType,
                                   m_theme.muted(), Qt::AlignRight);
        paintPoolLog();
        for (const auto &[part, rect] : m_plan.meters) {
            const bool isOfServer = part == StagePart::ServerPace || part == StagePart::ServerRate
                                    || part == StagePart::Shedding;
            if (!isOfServer || !m_frame.serverIsUnseen)
                paintStageMeter(m_canvas, m_trace, part, rect, m_frame.time);
        }
        paintStageTokens(m_canvas, m_layout, m_frame);
        return std::move(m_layout);
    }

private:
    /// Beyond the limit, only the slots used so far, so as not to reveal that it will be exceeded.
    int rowsOfSlots() const
    {
        const StageGrid &grid = m_plan.flight;
        const int needed = std::max({1, m_trace.series(Gauge::Limit).peak(0, m_position),
                                     m_trace.series(Gauge::InSlot).peak(0, m_position)});
        int rows = (std::min(grid.capacity(), needed) - 1) / grid.columns() + 1;
        for (const StageItem &item : m_layout.items) {
            while (rows < grid.rows() && grid.bounds().contains(item.rect.center())
                   && item.rect.center().y() > grid.cell(rows * grid.columns()).top())
                ++rows;
        }
        return rows;
    }

    void paintIfEmpty(const QRectF &place, Look look)
    {
        if (std::ranges::count(m_layout.items, place, &StageItem::rect) == 0)
            m_canvas.box(place, cornerOf(place, look), m_theme.tray());
    }

    // Small cells lie on a tray, which the tracks lead to.
    void paintTracks()
    {
        const int rows = rowsOfSlots();
        for (int row = 0; m_plan.flight.columns() == 1 && row < rows; ++row)
            paintIfEmpty(m_plan.flight.cell(row), m_plan.flight.look());
        for (const Route &track : tracksOf(m_trace, m_plan, rows))
            track.paint(m_canvas, 2.5, blend(m_theme.line, m_theme.muted(), 0.15));
        paintIfEmpty(m_plan.doneRow(0), Look::Row);
        for (const StageGrid *grid :
             {&m_plan.flight, &m_plan.bystanders, &m_plan.delay, &m_plan.backoff}) {
            if (!grid->isUsed() || (grid->look() <= Look::Row && grid->columns() == 1))
                continue;
            QRectF area = grid->bounds();
            if (grid == &m_plan.flight && rows < grid->rows())
                area.setBottom(grid->cell(rows * grid->columns() - 1).bottom());
            area.setHeight(
                std::max(area.height(), grid == &m_plan.flight ? m_plan.token.height / 2 + 4 : 0));
            const double radius = grid->look() == Look::TokenOnly ? m_plan.token.height / 2 + 3 : 7;
            m_canvas.box(area.adjusted(-3, -3, 3, 3), radius, m_theme.tray());
        }
    }

    bool isBarred() const
    {
        return m_gate == Gate::Held || m_gate == Gate::Rate || m_gate == Gate::BatchRunning
               || m_gate == Gate::BatchPause;
    }

    // Where something other than the slots stops the queue.
    void paintBarrier()
    {
        if (!isBarred() || m_layout.leavesQueue)
            return;
        const double height = m_plan.token.height + 6;
        m_canvas.box({m_plan.queue.bounds().right() + 1, m_plan.queue.pointAt(0).y() - height / 2,
                      5, height},
                     2.5, m_gate == Gate::Held ? m_theme.failed.strong : m_theme.backoff.strong);
    }

    // The server's side turns red while requests bounce off it.
    void paintRefusing()
    {
        if (m_layout.bounces)
            m_canvas.box({m_plan.serverBox.left() - 2, m_plan.serverBox.top() + 6, 4,
                          m_plan.serverBox.height() - 12},
                         2, m_theme.failed.strong);
    }

    void paintEmptyCell(const EmptyCell &emptyCell)
    {
        if (emptyCell.look == Look::Dot) {
            m_canvas.fill(emptyCell.rect, m_theme.line);
            return;
        }
        m_canvas.box(emptyCell.rect, cornerOf(emptyCell.rect, emptyCell.look),
                     emptyCell.isSlot && emptyCell.look == Look::Row ? m_theme.card : QColor(),
                     QPen(blend(m_theme.card, m_theme.muted(), 0.6), 1,
                          emptyCell.look == Look::Number ? Qt::SolidLine : Qt::DashLine));
        if (!emptyCell.isSlot || emptyCell.look == Look::Number)
            return;

        const QRectF row = m_plan.wordsOf(emptyCell.rect, emptyCell.look);
        if (const auto claims = std::ssize(pendingClaims(m_trace, m_frame.time)); claims > 0) {
            m_canvas.firstThatFits(
                row,
                {plural(claims, Tr::tr("1 claim pending"), Tr::tr("%1 claims pending")),
                 Tr::tr("claimed")},
                {13, QFont::Medium}, m_theme.failed.strong);
        } else if (m_gate == Gate::Program) {
            m_canvas.clauses(row, Tr::tr("unused, while jobs wait"), {13, QFont::Medium},
                             m_theme.failed.strong);
        } else if (isBarred()) {
            m_canvas.firstThatFits(row,
                                   {m_gate == Gate::BatchRunning
                                        ? Tr::tr("idle until the batch ends")
                                        : Tr::tr("idle slot"),
                                    Tr::tr("idle")},
                                   {13}, m_theme.backoff.strong);
        } else {
            m_canvas.firstThatFits(row,
                                   {strategyOf(m_trace.scenario().client).lendsObjects
                                        ? Tr::tr("no object")
                                        : Tr::tr("free slot")},
                                   {13}, m_theme.muted());
        }
    }

    // From each slot that has a connection to its request.
    void paintWires()
    {
        for (const StageItem &slot : m_layout.items) {
            if (slot.role != Role::Flying || slot.look > Look::Row
                || slot.rect.width() < m_plan.flightColumn.width() - 1)
                continue;
            const JobState job = jobState(m_trace, slot.job, m_frame.time, m_position);
            if (hasConnection(job.phase))
                paintWire(slot, job.attempt, job.phase, 0);
            for (const PartState &part :
                 job.parts ? job.parts->active() : std::vector<PartState>()) {
                const int lanes = std::max(part.lane + 1, m_trace.scenario().client.parts.atOnce);
                const double pitch = std::min(6.0, slot.rect.height() / 2 / lanes);
                if (hasConnection(part.phase))
                    paintWire(slot, part.attempt, part.phase,
                              (part.lane - (lanes - 1) / 2.0) * pitch);
            }
        }
    }

    void paintWire(const StageItem &slot, std::uint32_t attempt, Phase phase, double offset)
    {
        const double y = m_plan.anchorOf(slot.rect, slot.look).y() + offset;
        const auto request = std::ranges::find_if(m_layout.items, [&](const StageItem &item) {
            return item.role == Role::Request && item.job == slot.job
                   && m_trace.event(item.event).get<RequestMoved>().attempt == shortNumber(attempt);
        });
        const double arrival = request != m_layout.items.end() ? request->rect.center().y() : y;
        m_canvas.line({slot.rect.right(), y}, {m_plan.serverBox.left(), arrival},
                      QPen(m_theme.flight.strong, 1.5,
                           phase == Phase::Sending ? Qt::SolidLine : Qt::DotLine));
    }

    void paintPoolLog()
    {
        constexpr double kRow = 17;
        const auto rows = static_cast<std::ptrdiff_t>(m_plan.poolLog.height() / kRow);
        std::vector<Position> events;
        for (const auto *log : {&m_trace.log<ObjectMoved>(), &m_trace.log<PoolChanged>()}) {
            const auto last = std::ranges::lower_bound(*log, m_position);
            events.insert(events.end(), last - std::min(rows, last - log->begin()), last);
        }
        std::ranges::sort(events, std::greater<>());
        QRectF row(m_plan.poolLog.topLeft(), QSizeF(m_plan.poolLog.width(), kRow));
        for (std::ptrdiff_t index = 0; index < std::min(rows, std::ssize(events)); ++index) {
            const Event &event = m_trace.event(events[index]);
            const QString words = describePoolEvent(event);
            const QRectF rest = row.adjusted(
                std::max(44.0, Canvas::widthOf(formatClock(event.at), kSmallType) + 8), 0, 12, 0);
            const bool fits = Canvas::widthOf(words, kSmallType) <= rest.width();
            if (fits)
                m_canvas.text(row, formatClock(event.at), kSmallType, m_theme.muted());
            m_canvas.text(fits ? rest : row, words, kSmallType, m_theme.text);
            row.translate(0, kRow);
        }
    }

    Canvas &m_canvas;
    const Theme &m_theme;
    const Trace &m_trace;
    const Frame &m_frame;
    Position m_position;
    StagePlan m_plan;
    StageLayout m_layout;
    Gate m_gate;
};

} // namespace

double stageScale(QSizeF size, const Frame &frame)
{
    const double fullWidth = frame.largeType ? 880 : 980;
    const double width = frame.isNarrow ? std::clamp(size.width(), 780.0, fullWidth) : fullWidth;
    const double height = frame.isNarrow ? std::clamp(size.height(), 235.0, 280.0) : 280;
    // A tall stage gives up width too, and so has larger type in place of empty space.
    const double ifTall = std::max(std::min(size.width() / 870, size.height() / 400),
                                   std::min(size.width() / 700, size.height() / 530));
    return std::clamp(std::max(std::min(size.width() / width, size.height() / height), ifTall), 0.5,
                      4.0);
}

StageLayout paintStage(Canvas &canvas, QSizeF size, const Trace &trace, const Frame &frame)
{
    const double scale = stageScale(size, frame);
    canvas.painter.save();
    canvas.painter.scale(scale, scale);
    StageLayout layout = trace.isFleet() ? paintFleetStage(canvas, size / scale, trace, frame)
                                         : StagePainter(canvas, size / scale, trace, frame).paint();
    canvas.painter.restore();
    return layout;
}

} // namespace qs
