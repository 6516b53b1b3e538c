#pragma once

#include "canvas.h"
#include "frame.h"
#include "view_state.h"

#include <QWidget>

namespace qs {

/// What `explainJob` says, unless the run is a preview, whose jobs only wait for it to begin.
QString explainShownJob(const ViewState &state, const Trace &trace, JobId job, Time moment);

/// A painted picture of the shown run. It redraws with the playhead, explains the job under the
/// pointer, and selects it on a click or with Up and Down.
class RunView : public QWidget
{
    Q_OBJECT

public:
    RunView(ViewState &state, const char *name, const QString &title);

    /// The text that is painted at a pixel, if any.
    QString wordsAt(QPoint pixel);

protected:
    /// All of these work in the view's own units, of which one is `scale()` pixels.
    virtual double scale() const;
    virtual void draw(Canvas &canvas, const Frame &frame) = 0;
    virtual JobId jobUnder(QPointF /*point*/) const { return JobId::None; }
    /// Set where dragging moves the playhead.
    virtual std::optional<Time> timeUnder(QPointF /*point*/) const { return std::nullopt; }
    virtual QString tipFor(QPointF point) const;

    QRectF area() const { return {QPointF(), QSizeF(size()) / scale()}; }
    ViewState &state() const { return m_state; }
    bool isScrubbing() const { return m_scrubbedAt.has_value(); }
    QString explanation(const Trace &trace, JobId job, Time moment) const;

    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    ViewState &m_state;
    std::optional<double> m_scrubbedAt; ///< The height at which the drag began.
};

} // namespace qs
