#include "run_view.h"

#include "appearance.h"
#include "controls.h"
#include "explain.h"
#include "term_lookup.h"
#include "time_axis.h"
#include "tr.h"

#include <QKeyEvent>
#include <QToolTip>

namespace qs {

QString explainShownJob(const ViewState &state, const Trace &trace, JobId job, Time moment)
{
    return state.runs().isPreview() ? Tr::tr("waits for the run to begin.")
                                    : explainJob(trace, job, moment);
}

RunView::RunView(ViewState &state, const char *name, const QString &title) : m_state(state)
{
    setObjectName(QLatin1String(name));
    setAccessibleName(title);
    setAccessibleDescription(
        Tr::tr("Up and Down select a job, and the sentence below says why it waits."));
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);

    const auto redraw = [this] { update(); };
    connect(&state, &ViewState::changed, this, redraw);
    connect(&state, &ViewState::selectionChanged, this, redraw);
    connect(&state.playhead(), &Playhead::moved, this, redraw);
}

double RunView::scale() const
{
    return viewScale(size(), isTypeLarge());
}

QString RunView::explanation(const Trace &trace, JobId job, Time moment) const
{
    return job == JobId::None ? QString()
                              : jobLabel(trace.roster(), job) + u' '
                                    + explainShownJob(m_state, trace, job, moment);
}

QString RunView::tipFor(QPointF point) const
{
    return explanation(m_state.trace(), jobUnder(point), m_state.playhead().time());
}

QString RunView::wordsAt(QPoint pixel)
{
    QImage nowhere(1, 1, QImage::Format_RGB32);
    QPainter painter(&nowhere);
    painter.scale(scale(), scale());
    Canvas canvas(painter, themeOf(palette()));
    QString words;
    canvas.noteText = [&](const QRectF &place, const QString &text) {
        if (place.contains(pixel))
            words = text;
    };
    draw(canvas, frameOf(m_state));
    return words;
}

bool RunView::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QString tip = tipFor(QPointF(help->pos()) / scale());
    QToolTip::showText(help->globalPos(),
                       tip.isEmpty() ? meaningsTip(wordsAt(help->pos())) : plainTip(tip), this);
    return true;
}

void RunView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    painter.fillRect(rect(), canvas.theme.card);
    painter.scale(scale(), scale());
    draw(canvas, frameOf(m_state));
}

void RunView::mousePressEvent(QMouseEvent *event)
{
    const QPointF point = event->position() / scale();
    if (!timeUnder(point) || event->button() != Qt::LeftButton) {
        m_state.select(jobUnder(point));
        return;
    }
    m_scrubbedAt = point.y();
    m_state.playhead().pause();
    RunView::mouseMoveEvent(event);
}

void RunView::mouseMoveEvent(QMouseEvent *event)
{
    const QPointF point = event->position() / scale();
    const std::optional<Time> moment = timeUnder({point.x(), m_scrubbedAt.value_or(point.y())});
    setCursor(moment ? Qt::SplitHCursor : Qt::ArrowCursor);
    if (moment && isScrubbing())
        m_state.playhead().seek(*moment);
}

void RunView::mouseReleaseEvent(QMouseEvent * /*event*/)
{
    m_scrubbedAt.reset();
}

void RunView::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        m_state.selectNext(event->key() == Qt::Key_Down ? 1 : -1);
    else if (event->key() == Qt::Key_Escape
             && (m_state.selected() != JobId::None || m_state.opened() != Opened()))
        m_state.select(JobId::None);
    else
        QWidget::keyPressEvent(event);
}

} // namespace qs
