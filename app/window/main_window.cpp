#include "main_window.h"

#include "controls.h"
#include "input_error.h"
#include "notice_bar.h"
#include "platform.h"
#include "presets.h"
#include "sentence_bar.h"
#include "side_panel.h"
#include "stage_view.h"
#include "top_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMenuBar>
#include <QScreen>

namespace qs {
namespace {

template <typename Layout>
QWidget *packed(std::initializer_list<QWidget *> widgets, QWidget *holder = new QWidget)
{
    auto *layout = new Layout(holder);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget *widget : widgets)
        layout->addWidget(widget);
    return holder;
}

void addGroups(QMenu &menu, std::initializer_list<QList<QAction *>> groups)
{
    for (const QList<QAction *> &group : groups) {
        menu.addSeparator();
        menu.addActions(group);
    }
}

} // namespace

MainWindow::MainWindow() : m_actions(m_run), m_documents(m_run, *this), m_notice(new NoticeBar)
{
    auto *presets = new QMenu(Tr::tr("&Presets"), this);
    m_documents.fillPresetMenu(*presets);
    makeMenus(presets);

    auto *top = new TopBar(m_run, m_actions, presets);
    top->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    QWidget *body = packed<QHBoxLayout>(
        {new SidePanel(m_run, m_actions), divider(Qt::Vertical), makeWorkArea()});
    setCentralWidget(packed<QVBoxLayout>({top, divider(Qt::Horizontal), body}));
    findChild<StageView *>()->setFocus();

    connect(&m_run, &OpenRun::refused, m_notice, &NoticeBar::showProblem);
    connect(&m_documents, &Documents::failed, m_notice, &NoticeBar::showProblem);
    connect(&m_documents, &Documents::opened, m_notice, &QWidget::hide);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
}

// The widgets refer to the run, so they must go before it does.
MainWindow::~MainWindow()
{
    delete takeCentralWidget();
}

QWidget *MainWindow::makeWorkArea()
{
    auto *stage = new StageView(m_run);
    stage->addActions({m_actions.cancelJob, m_actions.retryJob});
    QWidget *card = packed<QVBoxLayout>(
        {stage, divider(Qt::Horizontal), new SentenceBar(m_run, m_actions)}, new Card);

    auto *area = new QWidget;
    area->setAutoFillBackground(true);
    area->setBackgroundRole(QPalette::AlternateBase);
    area->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    auto *column = new QVBoxLayout(area);
    column->setContentsMargins(12, 12, 12, 12);
    column->setSpacing(10);
    column->addWidget(m_notice);
    column->addWidget(card, 1);
    return area;
}

void MainWindow::makeMenus(QMenu *presets)
{
    QMenu *file = menuBar()->addMenu(Tr::tr("&File"));
    m_documents.fillFileMenu(*file);
    file->addSeparator();
    file->addAction(Tr::tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    menuBar()->addMenu(presets);

    const RunActions &a = m_actions;
    addGroups(*menuBar()->addMenu(Tr::tr("&Run")), {{a.live, a.simulated},
                                                    {a.restart, a.newSeed},
                                                    {a.raiseLimit, a.lowerLimit, a.hold, a.addJobs},
                                                    {a.cancelJob, a.retryJob, a.cancelAll},
                                                    {a.clearPool, a.stopPool, a.startPool}});
    addGroups(*menuBar()->addMenu(Tr::tr("&Time")),
              {{a.playPause, a.goLive},
               {a.stepBack, a.stepOn, a.jumpBack, a.jumpOn, a.toStart, a.toEnd},
               {a.slower, a.faster}});
    m_viewSettings.fillMenu(*menuBar()->addMenu(Tr::tr("&View")));
}

bool MainWindow::event(QEvent *event)
{
    if (event->type() == QEvent::ThemeChange)
        ViewSettings::apply();
    return QMainWindow::event(event);
}

int runWindow(int &argc, char **argv)
{
    if (!platform::hasDisplay()) {
        throw InputError(Tr::tr("there is no display for the window. "
                                "\"queuescope --help\" lists what works without one."));
    }
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments().mid(1);
    if (words.size() > 1 || (words.size() == 1 && words.first().startsWith(u'-'))) {
        throw InputError(Tr::tr("\"%1\" is no command or option. See \"queuescope --help\".")
                             .arg(words.first()));
    }

    MainWindow window;
    if (words.isEmpty() || !window.documents().open(words.first()))
        window.run().open(loadPreset(QStringLiteral("classic")));
    window.show();
    return QApplication::exec();
}

} // namespace qs
