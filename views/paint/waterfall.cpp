#include "waterfall.h"

#include "event_marks.h"
#include "explain.h"
#include "failure_bursts.h"
#include "span_marks.h"

#include <cmath>

namespace qs {
namespace {

constexpr double kLabelsWidth = 104;
constexpr double kNarrowLabelsWidth = 78;
/// Thinner rows are merged, and drawn as what they cover together.
constexpr double kThinnestRow = 1;
constexpr double kThinnestLabelledRow = 9.5;

bool isNarrow(const QRectF &waterfall)
{
    return waterfall.width() < 400;
}

class WaterfallPainter
{
public:
    WaterfallPainter(Canvas &canvas, const QRectF &area, const Trace &trace,
                     const WaterfallWindow &window, const Frame &frame)
        : m_canvas(canvas), m_theme(canvas.theme), m_trace(trace), m_frame(frame), m_area(area),
          m_geometry(area, trace, window), m_axis(m_geometry.axis),
          m_position(trace.positionAt(frame.time)), m_until(std::min(frame.time, m_axis.to)),
          m_first(static_cast<std::size_t>(m_geometry.firstRow)),
          m_last(std::min(m_geometry.rowCount, static_cast<std::size_t>(std::ceil(
                                                   m_geometry.firstRow + m_geometry.rowsShown))))
    {}

    void paint()
    {
        const std::vector<TimedEvent> events =
            m_frame.isPreview ? std::vector<TimedEvent>() : timedEventsOf(m_trace.scenario());
        paintEventMarks(m_canvas, m_axis, events);
        for (const JobId job : m_frame.highlighted)
            paintBand(job, blend(m_theme.card, m_theme.marker, 0.2));
        paintBand(m_frame.selected, blend(m_theme.flight.wash, m_theme.flight.strong, 0.1));
        paintTimeGrid(m_canvas, m_axis, m_geometry.timeLabels, m_frame.time);
        paintRowLabels();
        // Before the labels that reach past it, so that it strikes through none.
        paintPlayhead(m_canvas, m_axis, m_frame.time, m_geometry.timeLabels);
        if (m_geometry.bySlot)
            paintSlots();
        else if (m_geometry.rowHeight >= kThinnestRow)
            paintJobs();
        else
            paintEnvelopes();
        if (!m_geometry.bySlot && m_geometry.rowHeight < kThinnestLabelledRow)
            paintBurstLabels(m_canvas, m_axis, m_trace, std::move(m_suddenFailures));
        paintEventNames(m_canvas, m_axis, events);
    }

private:
    /// Cut to the plot; null if the span is outside it.
    QRectF boxOf(double top, double height, Time from, Time to) const
    {
        if (to < m_axis.from || from > m_until)
            return {};
        const double left = m_axis.x(from);
        const double upper = std::max(top, m_axis.plot.top());
        const double lower = std::min(top + height, m_axis.plot.bottom());
        return lower <= upper
                   ? QRectF()
                   : QRectF(left, upper, m_axis.x(std::min(to, m_until)) - left, lower - upper);
    }

    /// A part has only its lane of the row, and ends a hair short of the next.
    QRectF boxOf(double top, double height, const Span &span) const
    {
        if (span.lanes == 0)
            return boxOf(top, height, span.from, span.to);
        const double lane = height * 0.9 / span.lanes;
        QRectF box = boxOf(top + height * 0.05 + span.lane * lane, lane, span.from, span.to);
        if (box.width() > 3)
            box.setWidth(box.width() - 1);
        return box;
    }

    void mark(double top, double height, const Span &span)
    {
        QRectF box = boxOf(top, height, span);
        // In a thin lane the stripe would leave only an outline.
        if (box.isNull() || (span.lanes > 1 && span.doing == Doing::Sends && box.height() < 12))
            return;
        if (hasFailed(span) && box.width() < kNarrowestFailure) {
            box.setWidth(kNarrowestFailure);
            m_suddenFailures.push_back({span.to, box, span.isInjected});
        }
        paintSpan(m_canvas, box, span.isInjected ? Doing::InjectedFault : span.doing, span.status);
    }

    std::vector<Span> spansInView(JobId job) const
    {
        return spansOf(m_trace, job, m_frame.time, m_position,
                       {m_axis.from, m_axis.to, m_axis.spanOf(2 * kNarrowestFailure)});
    }

    static bool hasFailed(const Span &span)
    {
        return (span.doing == Doing::Attempt || span.doing == Doing::Ends)
               && isFailure(span.status);
    }

    double topOf(std::size_t row) const { return m_geometry.y(static_cast<double>(row)); }

    void paintBand(JobId job, const QColor &colour)
    {
        if (m_geometry.bySlot || job == JobId::None)
            return;
        const QRectF band(m_area.left() + 8, topOf(indexOf(job)), m_area.width() - 16,
                          std::max(2.0, m_geometry.rowHeight));
        m_canvas.fill(
            band & QRectF(m_area.left(), m_axis.plot.top(), m_area.width(), m_axis.plot.height()),
            colour);
    }

    void paintRowLabels()
    {
        const double height = m_geometry.rowHeight;
        const auto every = static_cast<std::size_t>(
            height >= kThinnestLabelledRow ? 1 : roundUpNicely(16 / height));
        const Type type{every > 1 ? 11 : std::clamp(static_cast<int>(height), 9, 12)};
        for (std::size_t row = m_first / every * every + every - 1; row < m_last; row += every) {
            const double middle = topOf(row) + height / 2;
            if (middle < m_axis.plot.top() + 3 || middle > m_axis.plot.bottom())
                continue;
            const QString label = m_geometry.bySlot ? Tr::tr("slot %1").arg(row + 1)
                                                    : jobLabel(m_trace.roster(), jobAt(row));
            m_canvas.text({m_area.left() + (isNarrow(m_area) ? 14 : 20), middle - 8,
                           m_axis.plot.left() - m_area.left() - (isNarrow(m_area) ? 18 : 26), 16},
                          label, type, m_theme.muted());
        }
    }

    void paintJobs()
    {
        const double grain = m_last - m_first > 40 ? 8 : 1;
        const bool hasOneQueue = m_trace.roster().clients() == 1;
        std::vector<Span> waits = queueWaits(m_trace, m_axis.from, m_until, m_axis.spanOf(grain));
        for (std::size_t row = m_first; row < m_last; ++row) {
            const std::vector<Span> spans = spansInView(jobAt(row));
            for (const Span &span : spans) {
                if (span.doing != Doing::Queued) {
                    mark(topOf(row), m_geometry.rowHeight, span);
                    continue;
                }
                if (!hasOneQueue)
                    waits = queueWaits(m_trace, std::max(span.from, m_axis.from),
                                       std::min(span.to, m_until), m_axis.spanOf(grain),
                                       m_trace.roster().clientOf(jobAt(row)));
                for (auto wait = std::ranges::upper_bound(waits, span.from, {}, &Span::to);
                     wait != waits.end() && wait->from < span.to; ++wait)
                    mark(topOf(row), m_geometry.rowHeight,
                         {std::max(span.from, wait->from), std::min(span.to, wait->to),
                          wait->doing});
            }
            if (m_geometry.rowHeight >= kThinnestLabelledRow)
                paintStatuses(row, spans);
        }
    }

    // After the bar; or, where the next attempt leaves no room there, inside it.
    void paintStatuses(std::size_t row, const std::vector<Span> &spans)
    {
        const Type type{m_geometry.rowHeight < 13 ? 9 : 11, QFont::DemiBold};
        double limit = m_area.right() - 2;
        for (std::size_t left = spans.size(); left > 0; --left) {
            const Span *span = &spans[left - 1];
            QRectF box = boxOf(topOf(row), m_geometry.rowHeight, *span);
            box.setWidth(std::max(box.width(), hasFailed(*span) ? kNarrowestFailure : 0));
            if (box.height() < kThinnestLabelledRow - 1
                || (span->doing != Doing::Attempt && span->doing != Doing::Ends))
                continue;
            // Parts follow each other closely, so words go only inside a bar that they leave in
            // sight.
            constexpr double kNarrowestNamedPart = 90;
            if (span->lanes > 0)
                limit = box.right();
            if (span->status != Status::None && !isSuccess(span->status) && span->to <= m_axis.to
                && (span->lanes == 0 || box.width() >= kNarrowestNamedPart)) {
                QString text =
                    span->isInjected ? injectedWords(span->status) : failureWords(span->status);
                // What is left of the bar above and below words that stand inside it.
                const double rim =
                    std::clamp((box.height() - type.pixels) / 2 - 1, 0.0, 0.2 * box.height());
                const double roomInside = rim >= 1 ? box.width() : 0;
                if (Canvas::widthOf(text, type) + 11 > std::max(limit - box.right(), roomInside))
                    text = statusName(span->status);
                const QRectF beside(box.right() + 2, box.top(), Canvas::widthOf(text, type) + 6,
                                    box.height());

                const QRectF place =
                    beside.right() <= limit ? beside : beside.translated(-beside.width() - 5, 0);
                if (place == beside || place.left() > box.left()) {
                    m_canvas.fill(place.adjusted(0, rim, 0, -rim), m_theme.card);
                    m_canvas.text(place, text, type,
                                  span->isInjected          ? m_theme.bystander.strong
                                  : isFailure(span->status) ? m_theme.failed.strong
                                                            : m_theme.muted(),
                                  Qt::AlignHCenter);
                }
            }
            limit = box.left();
        }
    }

    void paintEnvelopes()
    {
        // Lines that end where the overview's larger blocks do are read from far less memory.
        constexpr double kLargeBlock = 16 * Overview::kBlock;
        const double grain = 1 / m_geometry.rowHeight > 2 * kLargeBlock ? kLargeBlock : 1;
        const double jobsPerLine = grain * std::ceil(1 / m_geometry.rowHeight / grain);
        const auto step = static_cast<std::size_t>(jobsPerLine);
        const double height = jobsPerLine * m_geometry.rowHeight;
        const QColor waiting = blend(m_theme.card, m_theme.muted(), 0.25);
        for (std::size_t row = m_first / step * step; row < m_last; row += step) {
            const Envelope jobs =
                envelopeOf(m_trace, row, std::min(row + step, m_geometry.rowCount));
            const Time end = jobs.open > 0 ? kNever : jobs.lastEnd;
            const double top = topOf(row);
            m_canvas.fill(boxOf(top, height, jobs.firstArrival, std::min(jobs.firstStart, end)),
                          waiting);
            const Status ending = jobs.anyOk                    ? Status::Ok
                                  : jobs.firstFailure != kNever ? Status::ServerError
                                                                : Status::Cancelled;
            mark(top, height,
                 {jobs.firstStart, end, Doing::Attempt,
                  end <= m_frame.time ? ending : Status::None});
            // Among jobs of which some succeed, a failure is a tick.
            for (const Time failure : {jobs.firstFailure, jobs.lastFailure}) {
                if (const QRectF tick = boxOf(top, height, failure, failure); !tick.isNull())
                    paintSpan(m_canvas, tick, Doing::Ends, Status::ServerError);
            }
        }
    }

    void paintSlots()
    {
        constexpr std::size_t kMaxMarks = 3000;
        if (m_first >= m_last)
            return;
        const bool isOver =
            m_position == m_trace.size() && m_trace.series(Gauge::Open).latest() == 0;
        const std::size_t marksPerSlot =
            std::clamp<std::size_t>(kMaxMarks / (m_last - m_first), 4,
                                    static_cast<std::size_t>(m_axis.plot.width() / 3) + 4);
        for (std::size_t row = m_first; row < m_last; ++row) {
            const SlotHistory &history = m_trace.overview().slotHistories()[row];
            mark(topOf(row), m_geometry.rowHeight,
                 {Time(), isOver ? m_trace.lastTime() : kNever, Doing::IdleSlot});
            const std::size_t first = std::max<std::size_t>(history.begunBy(m_axis.from), 1) - 1;
            const std::size_t last = history.begunBy(m_until);
            if (last > first + marksPerSlot)
                paintLoad(row, history, marksPerSlot);
            for (std::size_t use = first; use < last && last <= first + marksPerSlot; ++use)
                paintUse(row, history.uses()[use], history.endOf(use));
        }
    }

    void paintUse(std::size_t row, const SlotHistory::Use &use, Time end)
    {
        const double height = m_geometry.rowHeight;
        bool attempted = false;
        for (const Span &span : spansInView(use.job)) {
            if (span.from < use.from || span.to > end || span.doing == Doing::Queued)
                continue;
            // A hair short, so that one job's bar does not run into the next one's.
            Span shorter = span;
            shorter.to = std::max(span.from, span.to - m_axis.spanOf(span.lanes == 0 ? 1 : 0));
            mark(topOf(row), height, shorter);
            const QRectF box = boxOf(topOf(row), height, span);
            if (span.doing == Doing::Attempt && !std::exchange(attempted, true)
                && box.height() >= 14 && box.width() > 30) {
                const QString label = jobLabel(m_trace.roster(), use.job);
                const bool fits = Canvas::widthOf(label, {11, QFont::Medium}) < box.width() - 8;
                m_canvas.text(box.adjusted(5, 0, -3, 0),
                              fits ? label : QString::number(number(use.job)), {11, QFont::Medium},
                              m_theme.onStrong);
            }
        }
        if (const QRectF box = boxOf(topOf(row), height, use.from, end);
            use.job == m_frame.selected && !box.isNull())
            m_canvas.box(box, 3, {}, QPen(m_theme.text, 2));
    }

    // Too many jobs to tell apart: each column is as high as the slot was busy.
    void paintLoad(std::size_t row, const SlotHistory &history, std::size_t columns)
    {
        const Time step = m_axis.spanOf(m_axis.plot.width() / static_cast<double>(columns));
        const double full = std::max(1.0, m_geometry.rowHeight * 0.76);
        Time busy = history.busyBy(m_axis.from);
        for (Time from = m_axis.from; from < m_until; from += step) {
            const Time to = std::min(from + step, m_until);
            const Time before = std::exchange(busy, history.busyBy(to));
            const double height = full * toMs(busy - before) / toMs(to - from);
            m_canvas.fill(
                boxOf(topOf(row) + m_geometry.rowHeight * 0.88 - height, height, from, to),
                m_theme.flight.strong);
        }
    }

    Canvas &m_canvas;
    const Theme &m_theme;
    const Trace &m_trace;
    const Frame &m_frame;
    QRectF m_area;
    WaterfallGeometry m_geometry;
    const TimeAxis &m_axis;
    Position m_position;
    Time m_until;
    std::size_t m_first;
    std::size_t m_last;
    std::vector<SuddenFailure> m_suddenFailures;
};

} // namespace

WaterfallGeometry::WaterfallGeometry(const QRectF &area, const Trace &run,
                                     const WaterfallWindow &window)
    : trace(run), axis{area.adjusted(
                           isNarrow(area) ? kNarrowLabelsWidth : kLabelsWidth,
                           TimeAxis::kHeight
                               + (run.scenario().commands.empty() ? 0 : kEventNamesHeight),
                           -34, -4),
                       window.from, std::max(window.to, window.from + Time(1))},
      timeLabels(area.left(), area.top(), area.width(), TimeAxis::kHeight), bySlot(window.bySlot),
      rowCount(bySlot ? trace.overview().slotHistories().size()
                      : static_cast<std::size_t>(trace.series(Gauge::Jobs).latest()))
{
    const double all = std::max(1.0, static_cast<double>(rowCount));
    rowsShown = window.rows > 0 ? std::min(window.rows, all) : all;
    firstRow = std::clamp(window.firstRow, 0.0, all - rowsShown);
    const PartSettings &parts = trace.scenario().client.parts;
    const bool hasLanes = parts.isOn() && parts.atOnce > 1;
    rowHeight =
        std::min(bySlot || hasLanes ? 56.0 : 30.0, std::max(1.0, axis.plot.height()) / rowsShown);
}

JobId WaterfallGeometry::jobAt(QPointF point, Time playhead) const
{
    const double row = rowAt(point.y());
    if (point.y() < axis.plot.top() || row >= static_cast<double>(rowCount))
        return JobId::None;
    if (!bySlot)
        return qs::jobAt(static_cast<std::size_t>(row));
    const SlotHistory &history = trace.overview().slotHistories()[static_cast<std::size_t>(row)];
    const Time moment = axis.timeAt(point.x());
    const std::size_t begun = history.begunBy(moment);
    return begun > 0 && moment <= std::min(playhead, history.endOf(begun - 1))
               ? history.uses()[begun - 1].job
               : JobId::None;
}

std::optional<Time> WaterfallGeometry::playheadAt(QPointF point, Time playhead, bool dragging) const
{
    if (dragging || timeLabels.contains(point) || std::abs(point.x() - axis.x(playhead)) < 4)
        return axis.timeAt(point.x());
    return std::nullopt;
}

void paintWaterfall(Canvas &canvas, const QRectF &area, const Trace &trace,
                    const WaterfallWindow &window, const Frame &frame)
{
    WaterfallPainter(canvas, area, trace, window, frame).paint();
}

} // namespace qs
