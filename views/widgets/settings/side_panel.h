#pragma once

#include "workspace_actions.h"

#include <QWidget>

namespace qs {

/// The settings, over the buttons that act on the whole queue.
class SidePanel final : public QWidget
{
    Q_OBJECT

public:
    SidePanel(Controller &controller, const Navigator &navigator, const RunActions &actions,
              QAction *allControls);

    QWidget *limitRow() const { return m_limitRow; }
    QWidget *allControlsButton() const { return m_allControls; }

private:
    QWidget *makeSettings(Controller &controller, const Navigator &navigator);

    QWidget *m_limitRow = nullptr;
    QWidget *m_allControls;
    std::size_t m_commandsShown = 0;
};

} // namespace qs
