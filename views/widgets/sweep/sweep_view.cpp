#include "sweep_view.h"

#include "appearance.h"
#include "sweep_plot.h"
#include "time_axis.h"

#include <QMouseEvent>

namespace qs {

SweepView::SweepView()
{
    setObjectName(QStringLiteral("sweepPlot"));
    setAccessibleName(Tr::tr("Results of the sweep"));
    setAccessibleDescription(Tr::tr("Up and Down choose a point, and Enter plays its run."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void SweepView::setTable(SweepTable table)
{
    m_table = std::move(table);
    point({});
}

void SweepView::setOutdated(bool outdated)
{
    if (std::exchange(m_isOutdated, outdated) != outdated)
        update();
}

void SweepView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    if (m_table.points.empty())
        canvas.text(rect(), Tr::tr("The plots appear here. Click a point to play that run."),
                    kBodyType, canvas.theme.muted(), Qt::AlignHCenter);
    painter.scale(scale(), scale());
    paintSweep(canvas, area(), m_table, m_pointed);
    if (m_isOutdated) {
        QColor veil = canvas.theme.card;
        veil.setAlphaF(0.6F);
        painter.fillRect(area().adjusted(4, 0, -4, -4), veil);
    }
}

void SweepView::mouseMoveEvent(QMouseEvent *event)
{
    point(sweepPointAt(area(), m_table, event->position() / scale()));
}

void SweepView::mousePressEvent(QMouseEvent *event)
{
    mouseMoveEvent(event);
    if (m_pointed)
        emit chosen(*m_pointed);
}

void SweepView::keyPressEvent(QKeyEvent *event)
{
    const std::size_t count = m_table.points.size();
    const std::size_t current = m_pointed.value_or(m_table.chosen.value_or(0));
    if (count > 0 && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down))
        point((current + (event->key() == Qt::Key_Up ? 1 : count - 1)) % count);
    else if (count > 0 && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        emit chosen(current);
    else
        QWidget::keyPressEvent(event);
}

double SweepView::scale() const
{
    return viewScale(size(), isTypeLarge());
}

void SweepView::point(std::optional<std::size_t> pointed)
{
    m_pointed = pointed;
    setCursor(pointed ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

} // namespace qs
