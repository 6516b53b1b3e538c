#pragma once

#include "workspace_actions.h"

#include <QWidget>

class QMenu;
class QSplitter;
class QStackedWidget;

namespace qs {

class ComparePanel;
class LowerPanel;
class NoticeBar;
class SweepPanel;
class TimeBar;
struct SweepTable;

/// The right of the window: the stage over the lower panel, or in their place a comparison, a sweep
/// or a probe.
class WorkArea final : public QWidget
{
    Q_OBJECT

public:
    /// `underStage` holds a lesson's code page, which stands beside the waterfall.
    WorkArea(Controller &controller, Navigator &navigator, const RunActions &runActions,
             QWidget *underStage);

    const Workspace &workspace() const { return m_navigator.workspace(); }
    NoticeBar &notice() const { return *m_notice; }
    QWidget *pages() const;
    QWidget *timeBar() const;
    QMenu *addEventMenu() const;
    bool isBySlot() const { return m_bySlot->isChecked(); }
    /// Null until a sweep has run.
    const SweepTable *sweepResults() const;

    void addAtFoot(QWidget *widget);
    void fillViewMenu(QMenu &menu, const WorkspaceActions &places);
    void fillCompareMenu(QMenu &menu, const WorkspaceActions &places);

private:
    void makeRunPage(const RunActions &runActions);
    QWidget *makeSweepPage(Controller &controller);
    QWidget *makeProbePage();
    void showWorkspace(const Workspace &now);

    Workbench &m_bench;
    Navigator &m_navigator;
    QAction *m_bySlot;
    QMenu *m_races;
    NoticeBar *m_notice;
    TimeBar *m_timeBar;
    QStackedWidget *m_pages; ///< In the order of `Workspace::Page`.
    QSplitter *m_runPage;
    QSplitter *m_foot; ///< A code page and the lower panel, side by side.
    LowerPanel *m_lower;
    QWidget *m_underStage;
    ComparePanel *m_comparePanel;
    SweepPanel *m_sweepPanel = nullptr;
};

} // namespace qs
