#pragma once

#include "controls.h"
#include "run_actions.h"

namespace qs {

class UnsentFilesDialog;

/// Says where real traffic goes or comes from, for as long as it does: an upload's destination and
/// progress, or the address that is being watched. A second row tells of files that were not sent.
class TrafficBar final : public QWidget
{
    Q_OBJECT

public:
    TrafficBar(Workbench &bench, const RunActions &actions);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void refresh();
    void showUnsent();

    Workbench &m_bench;
    TrafficStatus m_status;
    WrappedLabel *m_where;
    WrappedLabel *m_figures;
    QWidget *m_progress; ///< Only holds the place of the bar.
    WrappedLabel *m_trouble;
    QPushButton *m_showUnsent;
    QPushButton *m_retryFailed;
    QWidget *m_troubleRow;
    UnsentFilesDialog *m_unsentDialog = nullptr;
};

} // namespace qs
