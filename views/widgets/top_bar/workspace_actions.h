#pragma once

#include "navigator.h"
#include "run_actions.h"

namespace qs {

/// What a user can turn to, once for the menus, the buttons and the keys. Each action asks the
/// navigator, and takes its check mark from the workspace.
class WorkspaceActions final : public QObject
{
    Q_OBJECT

public:
    WorkspaceActions(Navigator &navigator, const RunActions &run, QObject *parent);

    /// Using one of these actions, by menu or by key too, brings that group into sight for good.
    void reveal(ControlGroup group, const QList<QAction *> &actions);

    QAction *home, *lessons, *code;
    QAction *compare, *sweep, *probe;
    QAction *present, *lowerPanel, *allControls;

private:
    QAction *addSwitch(const char *name, const QString &text, const QList<QKeySequence> &keys,
                       const QString &tip, const std::function<void()> &act,
                       const std::function<bool(const Workspace &)> &isOn);
    void makeSideSwitches();
    void makePageSwitches();
    void makeViewSwitches();

    Navigator &m_navigator;
};

/// Shows `widget` whenever the workspace shows that group. It must have a parent by now.
void showWithGroup(QWidget *widget, ControlGroup group, const Navigator &navigator);

} // namespace qs
