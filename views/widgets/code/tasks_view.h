#pragma once

#include "hand_scheduler.h"
#include "task_list.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace qs {

class WrappedLabel;

/// Steps through the program, and lists which of its tasks and threads has run, which are ready and
/// which wait. While the user is the scheduler, it offers what may happen next.
class TasksView final : public QWidget
{
    Q_OBJECT

public:
    explicit TasksView(HandScheduler &scheduler);

signals:
    void stepped();

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Row
    {
        QWidget *holder;
        QLabel *sign;
        WrappedLabel *words;
        WrappedLabel *detail;
        std::array<QPushButton *, 2> buttons;
    };

    QAction *addStepAction(const char *name, const QString &text, Qt::Key key, int way);
    QWidget *makeTools();
    void addRow();
    void fill(const Row &row, const TaskRow &task);
    void refresh();

    HandScheduler &m_scheduler;
    ViewState &m_view;
    QAction *m_back;
    QAction *m_on;
    QPushButton *m_undo;
    QPushButton *m_byHand;
    WrappedLabel *m_step;
    QVBoxLayout *m_list = nullptr;
    std::vector<Row> m_rows;
    std::vector<TaskRow> m_tasks;
    /// What the rows were made from: the step, and whether the playhead had reached the end.
    std::optional<std::pair<std::optional<std::size_t>, bool>> m_shown;
};

} // namespace qs
