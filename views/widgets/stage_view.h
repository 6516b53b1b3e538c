#pragma once

#include "open_run.h"
#include "stage_layout.h"

#include <QWidget>

namespace qs {

/// The stage of the open run. A click, or Up and Down, selects a job.
class StageView final : public QWidget
{
    Q_OBJECT

public:
    explicit StageView(OpenRun &run);

    /// Where the job was last drawn; null if it was not.
    QRect placeOf(JobId job) const;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    JobId jobUnder(QPointF point) const;

    OpenRun &m_run;
    StageLayout m_layout;
};

} // namespace qs
