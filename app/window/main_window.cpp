#include "main_window.h"

#include "appearance.h"
#include "code_panel.h"
#include "controls.h"
#include "edit_menu.h"
#include "exports.h"
#include "input_error.h"

#include "notice_bar.h"
#include "presets.h"
#include "side_panel.h"
#include "start_page.h"
#include "top_bar.h"
#include "work_area.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>

namespace qs {

MainWindow::MainWindow()
    : m_editor(m_bench), m_actions(m_editor), m_documents(m_bench, *this),
      m_recovery(m_bench, *this), m_traffic(m_bench, *this), m_desk(m_editor),
      m_codeFiles(m_desk, *this), m_tutor(m_desk), m_course(m_tutor, m_actions, *this),
      m_help(*this), m_area(new WorkArea(m_editor, m_actions, m_course.underStage())),
      m_present(new QAction(Tr::tr("Pr&esent"), this)), m_code(new QAction(Tr::tr("Co&de"), this)),
      m_start(new QAction(Tr::tr("&Home"), this))
{
    m_start->setObjectName(QStringLiteral("start"));
    m_tutor.code().setQuestion([this] { return m_codeFiles.confirmDiscard(); });
    connect(&m_course, &CourseWindow::placeChanged, this, [this] {
        if (m_course.lessonsAction()->isChecked())
            m_code->setChecked(false);
        showSide();
        if (m_course.showsCode())
            m_codeSide->setFocus();
        else if (focusWidget() == nullptr || !m_course.side()->isVisible()
                 || !m_course.side()->isAncestorOf(focusWidget()))
            m_area->setFocus();
    });
    connect(&m_course, &CourseWindow::focusReleased, m_area, qOverload<>(&QWidget::setFocus));
    m_present->setObjectName(QStringLiteral("present"));
    m_present->setToolTip(Tr::tr("Full screen, with large type"));
    m_present->setCheckable(true);
    m_present->setShortcuts({Qt::Key_F5, Qt::Key_F11});
    connect(m_present, &QAction::toggled, this, &MainWindow::setPresenting);

    auto *presets = new QMenu(Tr::tr("&Presets"), this);
    presets
        ->addAction(Tr::tr("&Find a preset…"), Qt::CTRL | Qt::Key_P, this,
                    [this] {
                        m_start->setChecked(true);
                        findChild<StartPage *>()->focusSearch();
                    })
        ->setObjectName(QStringLiteral("findAPreset"));
    presets->addSeparator();
    m_documents.fillPresetMenu(*presets);
    makeMenus(presets);

    auto *top = new TopBar(m_bench.view(), m_actions, presets);
    top->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    top->addTool(m_start);
    top->addTool(m_course.lessonsAction());
    top->addTool(m_code);
    top->addTool(m_area->compareAction());
    top->addTool(m_area->sweepAction());
    top->addTool(m_traffic.addFiles);
    m_settingsSide =
        packed<QHBoxLayout>({new SidePanel(m_editor, m_actions), divider(Qt::Vertical)});
    for (QWidget *side : {m_settingsSide, m_course.side()})
        side->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    hideWhenPresenting(menuBar());
    setCentralWidget(
        packed<QVBoxLayout>({top, divider(Qt::Horizontal),
                             placeStartOver(packed<QHBoxLayout>(
                                 {m_settingsSide, m_course.side(), placeCodeBeside(m_area)}))}));
    showSide();
    m_area->setFocus();
    connectMessages();
    setAcceptDrops(true);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
}

void MainWindow::connectMessages()
{
    NoticeBar *notice = &m_area->notice();
    connect(&m_bench, &Workbench::refused, notice, &NoticeBar::showProblem);
    connect(&m_recovery, &CrashRecovery::failed, notice, &NoticeBar::showProblem);
    connect(&m_documents, &Documents::failed, notice, &NoticeBar::showProblem);
    connect(&m_traffic, &RealTraffic::failed, notice, &NoticeBar::showProblem);
    connect(&m_tutor, &Tutor::failed, notice, &NoticeBar::showProblem);
    connect(&m_desk, &CodeDesk::failed, notice, &NoticeBar::showProblem);
    connect(&m_codeFiles, &CodeFiles::failed, notice, &NoticeBar::showProblem);
    connect(&m_codeFiles, &CodeFiles::noted, notice, &NoticeBar::flash);
    connect(&m_documents, &Documents::noted, notice, &NoticeBar::showNote);
    connect(&m_bench, &Workbench::noted, notice, &NoticeBar::showNote);
    connect(&m_recovery, &CrashRecovery::noted, notice, &NoticeBar::showNote);
    connect(&m_bench.view(), &ViewState::started, notice, &QWidget::hide);
}

QList<QAction *> MainWindow::viewSwitches() const
{
    return {m_code, m_course.lessonsAction(), m_area->sweepAction(), m_area->probeAction()};
}

QWidget *MainWindow::placeStartOver(QWidget *work)
{
    m_start->setToolTip(Tr::tr("The ways in, and all the presets"));
    m_start->setCheckable(true);
    m_start->setShortcut(Qt::ALT | Qt::Key_Home);
    const auto leave = [this] { m_start->setChecked(false); };
    auto *start = new QWidget;
    start->hide();
    fillWhenShown(start, [this, start, leave] {
        auto *page = new StartPage;
        packed<QVBoxLayout>({page}, start)->setFocusProxy(page);
        const auto switchOn = [this, leave](QAction *action) {
            return [this, leave, action] {
                leave();
                for (QAction *other : viewSwitches())
                    other->setChecked(other == action && other->isChecked());
                action->setChecked(true);
            };
        };
        connect(page, &StartPage::lessonsChosen, this, switchOn(m_course.lessonsAction()));
        connect(page, &StartPage::codeChosen, this, switchOn(m_code));
        connect(page, &StartPage::probeChosen, this, switchOn(m_area->probeAction()));
        connect(page, &StartPage::presetChosen, this, [this, leave](const QString &name) {
            leave();
            for (QAction *other : viewSwitches())
                other->setChecked(false);
            m_documents.open(presetPath(name));
        });
    });
    connect(m_start, &QAction::toggled, this, [this, work, start](bool on) {
        m_help.endTour();
        (on ? work : start)->hide();
        (on ? start : work)->show();
        (on ? start : m_area)->setFocus();
    });
    // Whatever else the user turns to comes into sight.
    connect(&m_bench.view(), &ViewState::started, this, leave);
    connect(&m_documents, &Documents::failed, this, leave);
    for (const QAction *other : viewSwitches() + QList{m_present}) {
        connect(other, &QAction::toggled, this, [this, leave] {
            m_help.endTour();
            leave();
        });
    }
    connect(&m_help, &HelpMenu::tourBegins, this, [this] {
        for (QAction *other : viewSwitches() + QList{m_start, m_present})
            other->setChecked(false);
    });
    connect(&m_help, &HelpMenu::tourFinished, this, [this] { m_start->setChecked(true); });
    return packed<QVBoxLayout>({work, start});
}

QWidget *MainWindow::placeCodeBeside(QWidget *area)
{
    m_code->setObjectName(QStringLiteral("code"));
    m_code->setToolTip(Tr::tr("Write a limiter in JavaScript or Python, and watch it run"));
    m_code->setCheckable(true);
    m_code->setShortcut(Qt::CTRL | Qt::Key_J);
    m_codeSide = new QWidget;
    fillWhenShown(m_codeSide, [this] {
        m_desk.ensureDraft();
        auto *panel = new CodePanel(m_codeFiles);
        packed<QHBoxLayout>({panel}, m_codeSide)->layout()->setContentsMargins(12, 10, 0, 10);
        m_codeSide->setFocusProxy(panel);
        connect(panel, &CodePanel::leaveAsked, m_area, qOverload<>(&QWidget::setFocus));
    });
    auto *splitter = new QSplitter;
    splitter->setAutoFillBackground(true);
    splitter->setBackgroundRole(QPalette::AlternateBase);
    splitter->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(m_codeSide);
    splitter->addWidget(area);

    connect(m_code, &QAction::toggled, this, [this](bool on) {
        if (on)
            m_course.lessonsAction()->setChecked(false);
        showSide();
        (on ? m_codeSide : m_area)->setFocus();
    });
    const auto showCode = [this] { m_code->setChecked(!m_course.showsCode()); };
    connect(&m_desk, &CodeDesk::needsAttention, this, showCode);
    connect(&m_codeFiles, &CodeFiles::opened, this, showCode);
    connect(&m_documents, &Documents::programChosen, &m_codeFiles, &CodeFiles::open);
    connect(&m_desk, &CodeDesk::changed, this, [this] {
        m_recovery.setDraft(m_desk.isModified() ? std::optional(m_desk.draft()) : std::nullopt);
    });
    return splitter;
}

void MainWindow::showToFit()
{
    // Only the window manager knows how much room its title bar takes.
    constexpr int kTallTitleBar = 60;
    height() + kTallTitleBar > screen()->availableSize().height() ? showMaximized() : show();
}

void MainWindow::openDemo()
{
    const bool hasMessage = !m_area->notice().isHidden();
    m_bench.open({loadPreset(QStringLiteral("classic"))});
    m_area->notice().setVisible(hasMessage);
}

// The widgets refer to the workbench, so they must go before it does.
MainWindow::~MainWindow()
{
    m_course.closeEditor();
    delete takeCentralWidget();
    setLargeType(false);
}

void MainWindow::makeMenus(QMenu *presets)
{
    QMenu *file = menuBar()->addMenu(Tr::tr("&File"));
    m_documents.fillFileMenu(*file);
    m_recovery.fillMenu(*file);
    (new Exports(m_bench, *m_area))->fillMenu(*file);
    addGroups(*file, {{m_traffic.addFiles, m_traffic.watch, m_area->probeAction()},
                      {m_course.editorAction()}});
    file->addSeparator();
    file->addAction(Tr::tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close)
        ->setObjectName(QStringLiteral("quit"));
    auto *edit = new EditMenu(m_editor, *this);
    edit->addSeparator();
    m_codeFiles.fillCopyMenu(*edit->addMenu(Tr::tr("Copy as c&ode")));
    menuBar()->addMenu(edit);
    menuBar()->addMenu(presets);

    const RunActions &a = m_actions;
    addGroups(*menuBar()->addMenu(Tr::tr("&Run")), {{a.live, a.simulated},
                                                    {a.restart, a.newSeed, a.endTraffic},
                                                    {a.raiseLimit, a.lowerLimit, a.hold, a.addJobs},
                                                    {a.cancelJob, a.retryJob, a.cancelAll},
                                                    {m_area->addEventMenu()->menuAction()},
                                                    {a.clearPool, a.stopPool, a.startPool}});
    addGroups(*menuBar()->addMenu(Tr::tr("&Time")),
              {{a.playPause, a.goLive},
               {a.stepBack, a.stepOn, a.jumpBack, a.jumpOn, a.toStart, a.toEnd},
               {a.slower, a.faster}});
    m_area->fillCompareMenu(*menuBar()->addMenu(Tr::tr("&Compare")));
    QMenu *view = menuBar()->addMenu(Tr::tr("&View"));
    view->addActions({m_present, m_code, m_course.lessonsAction()});
    m_area->fillViewMenu(*view);
    view->addSeparator();
    m_viewSettings.fillMenu(*view);
    QMenu *help = menuBar()->addMenu(Tr::tr("&Help"));
    help->addAction(m_start);
    m_help.fillMenu(*help);
    // Through the window, the keys go on working while the menu bar is hidden.
    addActions(menuBar()->actions());
}

void MainWindow::setPresenting(bool presenting)
{
    showSide();
    m_area->setPresenting(presenting);
    m_course.setPresenting(presenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::showSide()
{
    // One goes before the other comes, since the window would widen to hold both.
    const QWidget *shown = m_code->isChecked() || m_course.showsCode() ? m_codeSide
                           : m_course.lessonsAction()->isChecked()     ? m_course.side()
                           : m_present->isChecked()                    ? nullptr
                                                                       : m_settingsSide;
    const bool opensCode = shown == m_codeSide && m_codeSide->isHidden();
    m_area->showGuest(m_course.showsCode());
    for (const bool shows : {false, true}) {
        for (QWidget *side : {m_settingsSide, m_course.side(), m_codeSide}) {
            if ((side == shown) == shows)
                side->setVisible(shows);
        }
        m_codeSide->parentWidget()->updateGeometry();
    }
    if (opensCode)
        static_cast<QSplitter *>(m_codeSide->parentWidget())->setSizes({4400, 5600});
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    event->setAccepted(m_course.confirmClose() && m_bench.confirmReplace());
    if (event->isAccepted())
        m_recovery.discard();
}

void MainWindow::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        m_help.advanceTour();
    else if (event->key() != Qt::Key_Escape)
        QMainWindow::keyPressEvent(event);
    else if (!m_help.endTour())
        (m_start->isChecked() ? m_start : m_present)->setChecked(false);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    QStringList paths;
    for (const QUrl &url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    // Later, so that the program that the files came from does not wait for us.
    QTimer::singleShot(0, this, [this, paths] {
        if (paths.size() == 1 && Documents::opens(paths.first()))
            m_documents.open(paths.first());
        else if (Documents::areCaptures(paths))
            m_documents.openCaptures(paths);
        else
            m_traffic.offerUpload(paths);
    });
}

bool MainWindow::event(QEvent *event)
{
    if (event->type() == QEvent::ThemeChange)
        ViewSettings::apply();
    if (event->type() == QEvent::ShortcutOverride
        && needsKey(focusWidget(), *static_cast<QKeyEvent *>(event))) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

} // namespace qs
