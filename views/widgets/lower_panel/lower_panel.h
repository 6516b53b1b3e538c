#pragma once

#include "controls.h"
#include "view_state.h"

class QHBoxLayout;
class QStackedWidget;
class QTabBar;

namespace qs {

/// The views of the whole run, as tabs: waterfall, charts, table and summary.
class LowerPanel final : public Card
{
    Q_OBJECT

public:
    /// `bySlot` switches the waterfall's rows.
    LowerPanel(ViewState &state, QAction *bySlot);

    /// For a narrow place: without the other tabs and the buttons.
    void setWaterfallOnly(bool only);

    /// For the View menu: one for each tab, and those that zoom.
    QList<QAction *> tabActions() const { return m_tabActions; }
    QList<QAction *> zoomActions() const { return m_zoomActions; }

signals:
    /// One of the actions has been used, so the panel should be in sight.
    void wanted();

private:
    QHBoxLayout &addTab(const QString &title, QWidget *page);
    void addWaterfall(QAction *bySlot);
    void fillTable(QWidget *page, QHBoxLayout &tools);

    ViewState &m_state;
    QTabBar *m_tabs;
    QStackedWidget *m_pages;
    QStackedWidget *m_tools;
    QWidget *m_legendBelow;
    bool m_isWaterfallOnly = false;
    QList<QAction *> m_tabActions;
    QList<QAction *> m_zoomActions;
};

} // namespace qs
