#include "work_area.h"

#include "compare_panel.h"
#include "lower_panel.h"
#include "notice_bar.h"
#include "probe_panel.h"
#include "races.h"
#include "sentence_bar.h"
#include "stage_view.h"
#include "sweep_panel.h"
#include "time_bar.h"
#include "traffic_bar.h"

#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>

namespace qs {

WorkArea::WorkArea(Controller &controller, Navigator &navigator, const RunActions &runActions,
                   QWidget *underStage)
    : m_bench(controller.bench()), m_navigator(navigator),
      m_bySlot(new QAction(Tr::tr("By &slot"), this)),
      m_races(new QMenu(Tr::tr("Ready-&made comparisons"), this)), m_notice(new NoticeBar),
      m_timeBar(new TimeBar(controller, navigator)), m_pages(new QStackedWidget),
      m_runPage(new QSplitter(Qt::Vertical)), m_foot(new QSplitter),
      m_lower(new LowerPanel(m_bench.view(), m_bySlot)), m_underStage(underStage),
      m_comparePanel(new ComparePanel(m_bench, runActions, m_bySlot, m_races))
{
    m_bySlot->setObjectName(QStringLiteral("bySlot"));
    m_bySlot->setShortcut(Qt::Key_S);
    m_bySlot->setCheckable(true);
    m_bySlot->setToolTip(Tr::tr("A row for each slot, which shows where slots stand idle"));
    for (const RacePreset &preset : racePresets())
        m_races->addAction(preset.title, this, [this, &preset] { openRace(m_bench, preset); })
            ->setObjectName(preset.presets.first() + QLatin1String("Race"));

    makeRunPage(runActions);
    m_pages->addWidget(m_runPage);
    m_pages->addWidget(m_comparePanel);
    m_pages->addWidget(makeSweepPage(controller));
    m_pages->addWidget(makeProbePage());
    setFocusProxy(m_runPage);

    setAutoFillBackground(true);
    setBackgroundRole(QPalette::AlternateBase);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(12, 6, 12, 10);
    column->setSpacing(6);
    column->addWidget(m_notice);
    column->addWidget(new TrafficBar(m_bench, runActions));
    column->addWidget(m_timeBar);
    column->addWidget(m_pages, 1);
    navigator.follow(this, [this](const Workspace &now) { showWorkspace(now); });
}

void WorkArea::makeRunPage(const RunActions &runActions)
{
    auto *stage = new StageView(m_bench.view());
    stage->addActions({runActions.cancelJob, runActions.retryJob});
    m_runPage->setHandleWidth(10);
    m_runPage->setChildrenCollapsible(false);
    m_runPage->addWidget(packed<QVBoxLayout>(
        {stage, divider(Qt::Horizontal), new SentenceBar(m_bench.view(), runActions)}, new Card));
    m_runPage->addWidget(m_foot);
    m_foot->setHandleWidth(10);
    m_foot->setChildrenCollapsible(false);
    m_foot->addWidget(m_underStage);
    m_foot->addWidget(m_lower);
    m_foot->hide();
    m_lower->hide();
    m_underStage->hide();
    m_runPage->setFocusProxy(stage);

    const auto showLower = [this] { m_navigator.go(&Workspace::setLowerPanel, true); };
    connect(m_lower, &LowerPanel::wanted, this, showLower);
    connect(m_bySlot, &QAction::triggered, this, [this, showLower] {
        if (workspace().page() == Workspace::Page::Run) // A comparison has rows of its own.
            showLower();
    });
}

QWidget *WorkArea::makeSweepPage(Controller &controller)
{
    auto *page = new QWidget;
    fillWhenShown(page, [this, page, &controller] {
        m_sweepPanel = new SweepPanel(controller);
        connect(m_sweepPanel, &SweepPanel::pointOpened, this,
                [this] { m_navigator.go(&Workspace::showRuns); });
        packed<QVBoxLayout>({m_sweepPanel}, page)->setFocusProxy(m_sweepPanel);
    });
    return page;
}

QWidget *WorkArea::makeProbePage()
{
    auto *page = new QWidget;
    fillWhenShown(page, [this, page] {
        auto *panel = new ProbePanel(m_navigator);
        packed<QVBoxLayout>({panel}, page)->setFocusProxy(panel);
    });
    return page;
}

void WorkArea::showWorkspace(const Workspace &now)
{
    const bool showsLower = now.shows(ControlGroup::LowerPanel);
    const bool showsLesson = now.lesson() == Workspace::OpenLesson::CodePage;
    const bool opensPanel =
        (showsLower && m_foot->isHidden()) || showsLesson == m_underStage->isHidden();
    const bool losesFocus = !showsLower && m_lower->isAncestorOf(window()->focusWidget());
    // In this order, so that the window never has to hold the lesson and the whole panel.
    if (showsLesson)
        m_lower->setWaterfallOnly(true);
    showOnly({{m_lower, showsLower}, {m_underStage, showsLesson}});
    m_lower->setWaterfallOnly(showsLesson);
    showOnly({{m_foot, showsLower || showsLesson}});
    if (opensPanel) {
        const int stage = showsLesson ? 4550 : 5700;
        m_runPage->setSizes({stage, 10'000 - stage});
        m_foot->setSizes({6000, 4000});
    }
    if (losesFocus)
        setFocus();

    const int page = static_cast<int>(now.page());
    if (page == m_pages->currentIndex())
        return;
    // A page that is out of sight must not keep the window large.
    m_pages->currentWidget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pages->widget(page)->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    m_pages->setCurrentIndex(page);
    m_timeBar->setVisible(now.page() == Workspace::Page::Run
                          || now.page() == Workspace::Page::Comparison);
    setFocusProxy(m_pages->currentWidget());
    setFocus();
}

QWidget *WorkArea::pages() const
{
    return m_pages;
}

QWidget *WorkArea::timeBar() const
{
    return m_timeBar;
}

QMenu *WorkArea::addEventMenu() const
{
    return m_timeBar->addMenu();
}

const SweepTable *WorkArea::sweepResults() const
{
    return m_sweepPanel != nullptr && !m_sweepPanel->table().points.empty() ? &m_sweepPanel->table()
                                                                            : nullptr;
}

void WorkArea::addAtFoot(QWidget *widget)
{
    layout()->addWidget(widget);
}

void WorkArea::fillViewMenu(QMenu &menu, const WorkspaceActions &places)
{
    addGroups(menu, {QList<QAction *>{places.lowerPanel} + m_lower->tabActions(),
                     QList<QAction *>{m_bySlot} + m_lower->zoomActions()});
}

void WorkArea::fillCompareMenu(QMenu &menu, const WorkspaceActions &places)
{
    addGroups(menu, {{places.compare, m_races->menuAction()},
                     m_comparePanel->variantActions(),
                     {places.sweep}});
}

} // namespace qs
