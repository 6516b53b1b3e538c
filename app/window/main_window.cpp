#include "main_window.h"

#include "appearance.h"

#include "controls.h"
#include "edit_menu.h"
#include "exports.h"
#include "notice_bar.h"
#include "presets.h"
#include "side_panel.h"
#include "top_bar.h"
#include "tour.h"
#include "window_body.h"
#include "work_area.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>

namespace qs {

MainWindow::MainWindow()
    : m_controller(m_bench), m_actions(m_controller), m_documents(m_bench, *this),
      m_recovery(m_bench, *this), m_traffic(m_bench, *this), m_session(m_controller),
      m_codeFiles(m_session, *this), m_tutor(m_session), m_navigator(m_session, m_tutor),
      m_places(m_navigator, m_actions, this), m_tour(m_bench, m_navigator),
      m_course(m_tutor, m_navigator, m_actions, *this), m_help(*this),
      m_area(new WorkArea(m_controller, m_navigator, m_actions, m_course.underStage()))
{
    QMenu *presets = makePresetMenu();
    makeMenus(presets);
    hideWhenPresenting(menuBar());

    auto *top = new TopBar(m_bench.view(), m_navigator, m_actions, m_places, m_traffic.uploadFiles,
                           presets);
    auto *settings = new SidePanel(m_controller, m_navigator, m_actions, m_places.allControls);
    m_body = new WindowBody(m_navigator, settings, m_course, m_codeFiles, m_documents, m_area);
    setCentralWidget(packed<QVBoxLayout>({top, divider(Qt::Horizontal), m_body}));
    addTour(*top, *settings);
    m_area->setFocus();
    connectParts();
    connectMessages();
    setAcceptDrops(true);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
}

void MainWindow::addTour(const TopBar &top, const SidePanel &settings)
{
    using Target = TourCard::Target;
    auto *place = new QWidget;
    place->hide();
    m_area->addAtFoot(place);
    fillWhenShown(place, [this, place, &top, &settings] {
        packed<QVBoxLayout>({new Tour(m_tour, {{Target::Stage, m_area->pages()},
                                               {Target::Settings, settings.limitRow()},
                                               {Target::TimeBar, m_area->timeBar()},
                                               {Target::AllControls, settings.allControlsButton()},
                                               {Target::Home, top.homeButton()}})},
                            place);
    });
    m_navigator.follow(place,
                       [place](const Workspace &now) { place->setVisible(now.isTouring()); });
}

void MainWindow::connectParts()
{
    m_tutor.code().setQuestion([this] { return m_codeFiles.confirmDiscard(); });
    m_places.reveal(ControlGroup::Upload, {m_traffic.uploadFiles});
    connect(&m_tutor, &Tutor::turned, m_body, &WindowBody::focusLessonPage);
    connect(&m_codeFiles, &CodeFiles::opened, &m_navigator, &Navigator::showCode);
    connect(&m_documents, &Documents::programChosen, &m_codeFiles, &CodeFiles::open);
    connect(&m_session, &CodeSession::changed, m_body, [this] {
        m_recovery.setDraft(m_session.isModified() ? std::optional(m_session.draft())
                                                   : std::nullopt);
    });
    m_navigator.follow(m_body, [this](const Workspace &now) {
        if (now.isPresenting() == isTypeLarge())
            return;
        setLargeType(now.isPresenting());
        setWindowState(windowState().setFlag(Qt::WindowFullScreen, now.isPresenting()));
        update();
    });
}

void MainWindow::connectMessages()
{
    NoticeBar *notice = &m_area->notice();
    connect(&m_bench, &Workbench::refused, notice, &NoticeBar::showProblem);
    connect(&m_recovery, &CrashRecovery::failed, notice, &NoticeBar::showProblem);
    connect(&m_documents, &Documents::failed, notice, &NoticeBar::showProblem);
    connect(&m_traffic, &RealTraffic::failed, notice, &NoticeBar::showProblem);
    connect(&m_tutor, &Tutor::failed, notice, &NoticeBar::showProblem);
    connect(&m_session, &CodeSession::failed, notice, &NoticeBar::showProblem);
    connect(&m_codeFiles, &CodeFiles::failed, notice, &NoticeBar::showProblem);
    connect(&m_codeFiles, &CodeFiles::noted, notice, &NoticeBar::flash);
    connect(&m_documents, &Documents::noted, notice, &NoticeBar::showNote);
    connect(&m_bench, &Workbench::noted, notice, &NoticeBar::showNote);
    connect(&m_recovery, &CrashRecovery::noted, notice, &NoticeBar::showNote);
    connect(&m_bench.view(), &ViewState::started, notice, &QWidget::hide);
    // Home would cover the message.
    connect(notice, &NoticeBar::problemShown, m_body,
            [this] { m_navigator.go(&Workspace::leaveHome); });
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

QMenu *MainWindow::makePresetMenu()
{
    auto *presets = new QMenu(Tr::tr("&Presets"), this);
    presets
        ->addAction(Tr::tr("&Find a preset…"), Qt::CTRL | Qt::Key_P, this,
                    [this] { m_body->findPreset(); })
        ->setObjectName(QStringLiteral("findAPreset"));
    presets->addSeparator();
    m_documents.fillPresetMenu(*presets);
    return presets;
}

void MainWindow::makeMenus(QMenu *presets)
{
    QMenu *file = menuBar()->addMenu(Tr::tr("&File"));
    m_documents.fillFileMenu(*file);
    m_recovery.fillMenu(*file);
    (new Exports(m_bench, *m_area))->fillMenu(*file);
    addGroups(*file, {{m_traffic.uploadFiles, m_traffic.watch, m_places.probe},
                      {m_course.editorAction()}});
    file->addSeparator();
    file->addAction(Tr::tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close)
        ->setObjectName(QStringLiteral("quit"));
    auto *edit = new EditMenu(m_controller, *this);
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
    m_area->fillCompareMenu(*menuBar()->addMenu(Tr::tr("&Compare")), m_places);
    QMenu *view = menuBar()->addMenu(Tr::tr("&View"));
    view->addActions({m_places.allControls, m_places.present, m_places.code, m_places.lessons});
    m_area->fillViewMenu(*view, m_places);
    view->addSeparator();
    m_viewSettings.fillMenu(*view);
    QMenu *help = menuBar()->addMenu(Tr::tr("&Help"));
    help->addAction(m_places.home);
    m_help.fillMenu(*help, m_tour);
    // Through the window, the keys go on working while the menu bar is hidden.
    addActions(menuBar()->actions());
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
        m_tour.goOn();
    else if (event->key() == Qt::Key_Escape)
        m_navigator.go(&Workspace::escape);
    else
        QMainWindow::keyPressEvent(event);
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
    if (event->type() == QEvent::ShortcutOverride) {
        const auto &key = *static_cast<QKeyEvent *>(event);
        // Plain keys work the run, and so are no shortcuts while it cannot be seen.
        if (needsKey(focusWidget(), key)
            || (isPlainKey(key) && !m_navigator.workspace().showsRuns())) {
            event->accept();
            return true;
        }
    }
    return QMainWindow::event(event);
}

} // namespace qs
