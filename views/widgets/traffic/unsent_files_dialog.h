#pragma once

#include "workbench.h"

#include <QDialog>
#include <QTimer>

class QTableView;

namespace qs {

/// Lists the files of the upload on screen that were not sent, each with its reason, and keeps up
/// with the upload. It closes when that is gone.
class UnsentFilesDialog final : public QDialog
{
    Q_OBJECT

public:
    UnsentFilesDialog(Workbench &bench, QWidget *parent);

protected:
    void showEvent(QShowEvent *event) override;

private:
    class Model;

    void refresh();
    void fitVisibleRows();
    std::vector<JobId> selectedFiles() const;
    void retry(const std::vector<JobId> &files);

    Workbench &m_bench;
    Model *m_model;
    QTableView *m_table;
    QPushButton *m_retrySelected = nullptr;
    QPushButton *m_retryFailed = nullptr;
    QTimer m_refreshes;
};

} // namespace qs
