#include "stage_view.h"

#include "fleet_plan.h"
#include "fleet_text.h"
#include "stage.h"

#include <QMouseEvent>

namespace qs {

StageView::StageView(ViewState &state)
    : RunView(state, "stage", Tr::tr("Stage: queued, in flight, server and done"))
{
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setMinimumSize(490, 120);
    // The last layout may name jobs that a new trace does not have.
    connect(&state, &ViewState::changed, this, [this] { m_layout = {}; });
}

void StageView::draw(Canvas &canvas, const Frame &frame)
{
    Frame onScreen = frame;
    onScreen.isNarrow = onScreen.opensParts = true;
    m_layout = paintStage(canvas, size(), state().trace(), onScreen);
    m_layoutScale = stageScale(size(), onScreen);
}

JobId StageView::jobUnder(QPointF point) const
{
    return m_layout.jobAt(point / m_layoutScale);
}

Opened StageView::partUnder(QPointF point) const
{
    if (!state().trace().isFleet() || jobUnder(point) != JobId::None)
        return {};
    return FleetPlan(state().trace(), QSizeF(size()) / m_layoutScale).partAt(point / m_layoutScale);
}

QString StageView::tipFor(QPointF point) const
{
    const auto [name, rest] =
        explainOpened(state().trace(), partUnder(point), state().playhead().time());
    return name.isEmpty() ? RunView::tipFor(point) : name + u' ' + rest;
}

void StageView::mousePressEvent(QMouseEvent *event)
{
    if (const Opened part = partUnder(event->position() / scale()); part != Opened())
        state().open(part);
    else
        RunView::mousePressEvent(event);
}

QRect StageView::placeOf(JobId job) const
{
    for (const auto &[target, place] : m_layout.targets()) {
        if (target == job)
            return QTransform::fromScale(m_layoutScale, m_layoutScale).mapRect(place).toRect();
    }
    return {};
}

} // namespace qs
