#pragma once

#include "workspace_actions.h"

#include <QWidget>

class QMenu;
class QPushButton;

namespace qs {

/// The scenario's name, the mode, the controls of time, and the ways to the other parts.
class TopBar final : public QWidget
{
    Q_OBJECT

public:
    TopBar(ViewState &state, Navigator &navigator, const RunActions &run,
           const WorkspaceActions &places, QAction *upload, QMenu *presets);

    QWidget *homeButton() const { return m_home; }
    QSize minimumSizeHint() const override;

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    QWidget *makeTransport(const RunActions &run);
    QPushButton *makeSpeedButton();
    void arrange();
    void refresh();

    ViewState &m_state;
    Navigator &m_navigator;
    QPushButton *m_title;
    QPushButton *m_speed;
    QPushButton *m_home;
    QWidget *m_transport;
    QWidget *m_ways;
    /// In a narrow window the last of these give way, and stay in the menus.
    std::vector<std::pair<ControlGroup, QWidget *>> m_optional;
};

} // namespace qs
