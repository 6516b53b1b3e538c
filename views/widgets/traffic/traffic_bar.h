#pragma once

#include "controls.h"
#include "run_actions.h"

namespace qs {

class FindingsRow;
class UnsentFilesDialog;

/// Says where real traffic goes or comes from, for as long as it does: an upload's destination and
/// progress, or the address that is being watched. Further rows tell of trouble, such as files that
/// were not sent, and of what was found in a watched client.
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
    WrappedLabel *m_remark;
    QWidget *m_progress; ///< Only holds the place of the bar.
    WrappedLabel *m_trouble;
    QPushButton *m_showUnsent;
    QPushButton *m_retryFailed;
    QWidget *m_troubleRow;
    FindingsRow *m_findings;
    UnsentFilesDialog *m_unsentDialog = nullptr;
};

} // namespace qs
