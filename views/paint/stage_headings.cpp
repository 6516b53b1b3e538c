#include "stage_headings.h"

#include "format.h"
#include "names.h"

namespace qs {
namespace {

class HeadingPainter
{
public:
    HeadingPainter(Canvas &canvas, const Trace &trace, const StagePlan &plan, const Frame &frame)
        : m_canvas(canvas), m_theme(canvas.theme), m_trace(trace), m_plan(plan), m_frame(frame),
          m_position(trace.positionAt(frame.time))
    {}

    void paint()
    {
        paintQueued();
        paintInFlight();
        paintServer();
        paintDone();
        paintCaption(m_plan.delay.bounds(), Tr::tr("Start delay"), figure(Gauge::Delayed));
        paintCaption(m_plan.backoff.bounds(), Tr::tr("Backing off"), figure(Gauge::BackingOff),
                     false, Tr::tr("Backoff"));
        paintCaption(m_plan.bystanders.bounds(), Tr::tr("Bystanders"), figure(Gauge::Bystanders));
        paintCaption(m_plan.hang.bounds(), Tr::tr("Hanging"), figure(Gauge::Hanging));
        paintCaption(m_plan.poolLog, Tr::tr("Pool events"), {});
        if (m_plan.serverQueue.capacity() > 0)
            paintServerQueue();
    }

private:
    int count(Gauge gauge) const { return m_trace.count(gauge, m_position); }
    QString figure(Gauge gauge) const { return formatCount(count(gauge)); }

    /// Returns the room for its figures, which reaches to the next column.
    QRectF paintTitle(const QRectF &column, double right, const QString &title)
    {
        QRectF row(column.left(), column.top() - StagePlan::kHeadingHeight, right - column.left(),
                   26);
        return row.adjusted(m_canvas.text(row, title, kHeadingType, m_theme.text) + 8, 0, -8, 0);
    }

    void paintFigures(const QRectF &row, const QString &text, const QColor &colour)
    {
        m_canvas.clauses(row, text, kStrongType, colour);
    }

    void paintQueued()
    {
        const Gate gate = gateAt(m_trace, m_frame);
        paintFigures(
            paintTitle(m_plan.queueColumn, m_plan.flightColumn.left() - 6, Tr::tr("Queued")),
            gate == Gate::Open || gate == Gate::Program
                ? figure(Gauge::Queued)
                : Tr::tr("%1 · %2").arg(figure(Gauge::Queued), doingName(doingBehind(gate))),
            gate == Gate::Held ? m_theme.failed.strong : m_theme.muted());
    }

    void paintInFlight()
    {
        const int limit = count(Gauge::Limit);
        const int taken = count(Gauge::InSlot) + count(Gauge::Leaked)
                          + (m_trace.scenario().program ? count(Gauge::Hedges) : 0);
        const QString form = limit == kUnlimited ? Tr::tr("%1, %2")
                             : taken > limit     ? Tr::tr("%1, over the limit of %2")
                                                 : Tr::tr("%1 of %2");
        paintFigures(
            paintTitle(m_plan.flightColumn, m_plan.serverColumn.left(), Tr::tr("In flight")),
            // A program that is told no limit may have one of its own.
            limit == kUnlimited && m_trace.scenario().program
                ? formatCount(taken)
                : form.arg(formatCount(taken), formatLimit(limit)),
            taken > limit ? m_theme.failed.strong : m_theme.flight.strong);
    }

    void paintServer()
    {
        const ServerSettings server = m_trace.scenario().serverAt(m_frame.time);
        const bool isDown = server.down && !m_frame.serverIsUnseen;
        paintFigures(
            paintTitle(m_plan.serverColumn, m_plan.doneColumn.left(), Tr::tr("Server")),
            m_frame.serverIsUnseen ? Tr::tr("not visible")
            : isDown               ? Tr::tr("down")
            : server.capacity == kUnlimited
                ? Tr::tr("%1 busy").arg(figure(Gauge::Working))
                : Tr::tr("%1 of %2").arg(figure(Gauge::Working), formatCount(server.capacity)),
            isDown ? m_theme.failed.strong : m_theme.muted());
    }

    // Where the words do not fit, each count has the sign that its rows have.
    void paintDone()
    {
        struct Outcome
        {
            Gauge gauge;
            QString form;
            Glyph glyph;
            QColor colour;
        };
        std::vector<Outcome> outcomes{
            {Gauge::Ok, Tr::tr("%1 ok"), Glyph::Tick, m_theme.ok.strong},
            {Gauge::Failed, Tr::tr("%1 failed"), Glyph::Cross, m_theme.failed.strong},
            {Gauge::Rejected, Tr::tr("%1 rejected"), Glyph::Barred, m_theme.backoff.strong},
            {Gauge::Cancelled, Tr::tr("%1 cancelled"), Glyph::Barred, m_theme.muted()}};
        std::erase_if(outcomes, [this](const Outcome &outcome) {
            return outcome.gauge != Gauge::Ok && count(outcome.gauge) == 0;
        });
        QRectF row = paintTitle(m_plan.doneColumn, m_plan.doneColumn.right() + 22, Tr::tr("Done"));
        constexpr double kGap = 10;
        constexpr double kSign = 13;
        const auto fits = [&](Type type, bool inWords) {
            double width = -kGap;
            for (const Outcome &outcome : outcomes)
                width += kGap
                         + (inWords ? Canvas::widthOf(outcome.form.arg(figure(outcome.gauge)), type)
                                    : kSign + Canvas::widthOf(figure(outcome.gauge), type));
            return width <= row.width();
        };
        const bool inWords = fits(kTightType, true);
        const Type type = fits(kStrongType, inWords)  ? kStrongType
                          : fits(kTightType, inWords) ? kTightType
                                                      : Type{10, QFont::DemiBold};
        for (const auto &[gauge, form, glyph, colour] : outcomes) {
            const QRectF place = row.adjusted(inWords ? 0 : kSign, 0, 0, 0);
            const double width = m_canvas.firstThatFits(
                place, {inWords ? form.arg(figure(gauge)) : figure(gauge)}, type, colour);
            if (!inWords && width > 0)
                m_canvas.glyph(glyph, {row.left() + 5, row.center().y()}, 4, colour);
            row.setLeft(place.left() + width + kGap);
        }
    }

    void paintCaption(const QRectF &area, const QString &title, const QString &figures,
                      bool alarming = false, const QString &shortTitle = {})
    {
        if (area.isNull())
            return;
        QRectF row(area.left(), area.top() - StagePlan::kCaptionHeight, area.width() + 5, 18);
        // Where there is no room for both, the count matters more.
        const QString count = figures.section(QLatin1String(", "), 0, 0);
        const Type type = Canvas::typeToFit(title + QLatin1String("  ") + figures,
                                            {13, QFont::Medium}, row.width());
        const double named = m_canvas.firstThatFits(
            row.adjusted(0, 0, -Canvas::widthOf(count, {type.pixels}) - 5, 0), {title, shortTitle},
            type, m_theme.text);
        m_canvas.clauses(row.adjusted(named > 0 ? named + 5 : 0, 0, 0, 0), figures, {type.pixels},
                         alarming ? m_theme.failed.strong : m_theme.muted());
    }

    void paintServerQueue()
    {
        const int wasted = std::min(count(Gauge::Abandoned) - count(Gauge::AbandonedWork),
                                    count(Gauge::ServerQueued));
        paintCaption(
            m_plan.serverQueue.bounds(), Tr::tr("Queue"),
            wasted <= 0
                ? figure(Gauge::ServerQueued)
                : Tr::tr("%1, %2 abandoned").arg(figure(Gauge::ServerQueued), formatCount(wasted)),
            wasted > 0);
    }

    static constexpr Type kTightType{12, QFont::DemiBold};

    Canvas &m_canvas;
    const Theme &m_theme;
    const Trace &m_trace;
    const StagePlan &m_plan;
    const Frame &m_frame;
    Position m_position;
};

} // namespace

Gate gateAt(const Trace &trace, const Frame &frame)
{
    if (frame.isPreview)
        return Gate::Open;
    const Position position = trace.positionAt(frame.time);
    const auto change = trace.latest<GateChanged>(position);
    return change && trace.count(Gauge::Queued, position) > 0 ? change->gate : Gate::Open;
}

void paintStageHeadings(Canvas &canvas, const Trace &trace, const StagePlan &plan,
                        const Frame &frame)
{
    HeadingPainter(canvas, trace, plan, frame).paint();
}

} // namespace qs
