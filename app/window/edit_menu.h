#pragma once

#include "controller.h"

#include <QMenu>

namespace qs {

/// Undo, redo, and what changes the timed commands as a whole.
class EditMenu final : public QMenu
{
    Q_OBJECT

public:
    EditMenu(Controller &controller, QWidget &window);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void refresh();

    Workbench &m_bench;
    QAction *m_undo;
    QAction *m_redo;
    QAction *m_keepSettings;
    QAction *m_clearCommands;
};

} // namespace qs
