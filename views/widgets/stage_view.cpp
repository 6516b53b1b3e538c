#include "stage_view.h"

#include "appearance.h"
#include "controls.h"
#include "explain.h"
#include "stage.h"

#include <QKeyEvent>
#include <QToolTip>

namespace qs {

StageView::StageView(OpenRun &run) : m_run(run)
{
    setObjectName(QStringLiteral("stage"));
    setAccessibleName(Tr::tr("Stage"));
    setAccessibleDescription(
        Tr::tr("Queued, in flight, server and done. Up and Down select a job."));
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setMinimumSize(560, 220);

    const auto redraw = [this] { update(); };
    connect(&run, &OpenRun::changed, this, [this] {
        m_layout = {}; // It may name jobs that the new trace does not have.
        update();
    });
    connect(&run, &OpenRun::selectionChanged, this, redraw);
    connect(&run.playhead(), &Playhead::moved, this, redraw);
}

void StageView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    painter.fillRect(rect(), canvas.theme.card);
    m_layout = paintStage(canvas, size(), m_run.trace(), frameOf(m_run));
}

JobId StageView::jobUnder(QPointF point) const
{
    return m_layout.jobAt(point / stageScale(size()));
}

QRect StageView::placeOf(JobId job) const
{
    const auto item = std::ranges::find(m_layout.items, job, &StageItem::job);
    const double scale = stageScale(size());
    return item == m_layout.items.end()
               ? QRect()
               : QTransform::fromScale(scale, scale).mapRect(item->rect).toRect();
}

bool StageView::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const JobId job = jobUnder(help->pos());
    const Trace &trace = m_run.trace();
    QToolTip::showText(help->globalPos(),
                       job == JobId::None
                           ? QString()
                           : plainTip(jobLabel(trace.roster(), job) + u' '
                                      + explainJob(trace, job, m_run.playhead().time())),
                       this);
    return true;
}

void StageView::mousePressEvent(QMouseEvent *event)
{
    m_run.select(jobUnder(event->position()));
}

void StageView::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        m_run.selectNext(event->key() == Qt::Key_Down ? 1 : -1);
    else if (event->key() == Qt::Key_Escape && m_run.selected() != JobId::None)
        m_run.select(JobId::None);
    else
        QWidget::keyPressEvent(event);
}

} // namespace qs
