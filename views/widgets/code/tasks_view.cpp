#include "tasks_view.h"

#include "appearance.h"
#include "code_edit.h"
#include "controls.h"
#include "format.h"

namespace qs {
namespace {

constexpr std::size_t kMaxTaskRows = 60;

QPushButton *smallButton(const char *name, const QString &text, const QString &tip = {})
{
    auto *button = new QPushButton(text);
    button->setObjectName(QLatin1String(name));
    button->setToolTip(tip);
    button->setFont(themeFont(13, QFont::Medium));
    button->setFocusPolicy(Qt::TabFocus);
    button->setFixedHeight(26);
    return button;
}

QString captionOf(const SchedulerChoice &offer, int line)
{
    switch (offer.kind) {
    case SchedulerChoice::Kind::Reply:
        return Tr::tr("Reply");
    case SchedulerChoice::Kind::Error:
        return Tr::tr("Fail");
    case SchedulerChoice::Kind::Timer:
        return Tr::tr("Fire it");
    case SchedulerChoice::Kind::Thread:
        break;
    }
    return line > 0 ? Tr::tr("Run line %1").arg(line) : Tr::tr("Run");
}

} // namespace

TasksView::TasksView(HandScheduler &scheduler)
    : m_scheduler(scheduler), m_view(scheduler.session().bench().view()),
      m_back(addStepAction("stepTaskBack", Tr::tr("Step back"), Qt::Key_F7, -1)),
      m_on(addStepAction("stepTask", Tr::tr("Step"), Qt::Key_F8, 1)),
      m_undo(smallButton("undoChoice", Tr::tr("Undo"), Tr::tr("Take your last choice back"))),
      m_byHand(smallButton(
          "beScheduler", {},
          Tr::tr("Run the program from its start, and choose which reply comes next, or which "
                 "thread takes its next line. Run gives the choices back to the scenario"))),
      m_step(new WrappedLabel({}, {13}, QPalette::PlaceholderText))
{
    m_back->setToolTip(Tr::tr("Go to the last moment at which a task or a thread ran"));
    m_on->setToolTip(Tr::tr("Go to the next moment at which a task or a thread runs"));
    m_step->setObjectName(QStringLiteral("taskStep"));
    m_step->setMinimumWidth(1);
    auto *page = new QWidget;
    m_list = new QVBoxLayout(page);
    m_list->setContentsMargins(8, 0, 4, 0);
    m_list->setSpacing(4);
    m_list->addWidget(m_step);
    m_list->addStretch();
    QScrollArea *scroller = verticalScroller(page);
    scroller->setAccessibleName(Tr::tr("Tasks and threads"));
    scroller->setFocusPolicy(Qt::TabFocus);
    packed<QVBoxLayout>({makeTools(), scroller}, this);

    connect(m_undo, &QPushButton::clicked, &scheduler, &HandScheduler::undo);
    connect(m_byHand, &QPushButton::clicked, &scheduler, &HandScheduler::begin);
    const auto refreshAll = [this] {
        m_shown.reset();
        refresh();
    };
    connect(&scheduler.session(), &CodeSession::changed, this, refreshAll);
    connect(&m_view, &ViewState::changed, this, refreshAll);
    connect(&m_view.playhead(), &Playhead::moved, this, &TasksView::refresh);
    refresh();
}

QAction *TasksView::addStepAction(const char *name, const QString &text, Qt::Key key, int way)
{
    auto *action = new QAction(text, this);
    action->setObjectName(QLatin1String(name));
    action->setShortcut(key);
    connect(action, &QAction::triggered, this, [this, way] {
        emit stepped();
        m_view.stepProgram(way);
    });
    addAction(action);
    return action;
}

QWidget *TasksView::makeTools()
{
    auto *tools = new QWidget;
    auto *row = new QHBoxLayout(tools);
    row->setContentsMargins(6, 2, 0, 4);
    row->setSpacing(4);
    for (QAction *action : {m_back, m_on}) {
        QPushButton *button = actionButton(action);
        button->setFixedHeight(m_undo->height());
        row->addWidget(button);
    }
    row->addStretch();
    row->addWidget(m_undo);
    row->addWidget(m_byHand);
    return tools;
}

void TasksView::addRow()
{
    const Row row{new QWidget,
                  plainLabel({}, {13, QFont::DemiBold}),
                  new WrappedLabel({}, {13}),
                  new WrappedLabel({}, {13}, QPalette::PlaceholderText),
                  {smallButton("choice", {}), smallButton("otherChoice", {})}};
    row.holder->setObjectName(QStringLiteral("taskRow%1").arg(m_rows.size()));
    row.words->setObjectName(QStringLiteral("words"));
    row.detail->setObjectName(QStringLiteral("detail"));
    row.detail->setFont(codeFont(12));
    row.sign->setMinimumWidth(14);
    for (QLabel *label : {row.words, row.detail})
        label->setMinimumWidth(1);
    auto *line = new QHBoxLayout(row.holder);
    line->setContentsMargins({});
    line->setSpacing(4);
    line->addWidget(row.sign);
    line->addWidget(packed<QVBoxLayout>({row.words, row.detail}), 1);
    for (std::size_t index = 0; index < row.buttons.size(); ++index) {
        line->addWidget(row.buttons.at(index));
        connect(row.buttons.at(index), &QPushButton::clicked, this,
                [this, task = m_rows.size(), index] {
                    if (task < m_tasks.size() && index < m_tasks[task].offers.size())
                        m_scheduler.choose(SchedulerChoice(m_tasks[task].offers[index]));
                });
    }
    m_list->insertWidget(m_list->count() - 1, row.holder);
    zoomType(*row.holder);
    m_rows.push_back(row);
}

void TasksView::fill(const Row &row, const TaskRow &task)
{
    const bool isReady = task.kind == TaskState::Ready;
    row.sign->setText(task.hasJustRun ? QStringLiteral("▶")
                      : isReady       ? QStringLiteral("●")
                                      : QStringLiteral("○"));
    row.sign->setForegroundRole(task.hasJustRun ? QPalette::Link
                                : isReady       ? QPalette::LinkVisited
                                                : QPalette::PlaceholderText);
    row.words->setText((task.hasJustRun && task.kind != TaskState::Running
                            ? Tr::tr("%1 ran, and %2")
                            : Tr::tr("%1 %2"))
                           .arg(task.title, task.state));
    row.detail->setText(task.detail);
    row.detail->setVisible(!task.detail.isEmpty());
    for (std::size_t index = 0; index < row.buttons.size(); ++index) {
        QPushButton *button = row.buttons.at(index);
        button->setVisible(index < task.offers.size());
        if (index < task.offers.size()) {
            button->setText(captionOf(task.offers[index], task.line));
            button->setAccessibleName(
                Tr::tr("%1: %2 %3").arg(button->text(), task.title, task.state));
        }
    }
}

void TasksView::showEvent(QShowEvent * /*event*/)
{
    m_shown.reset();
    refresh();
}

void TasksView::refresh()
{
    const bool isRunning = m_scheduler.session().isShownRunning();
    for (QAction *action : {m_back, m_on})
        action->setEnabled(isRunning && !m_view.trace().program().steps().steps().empty());
    const std::pair now(m_view.programStep(), m_view.playhead().isAtEnd());
    if (!isVisible() || std::exchange(m_shown, now) == now)
        return;
    const bool isByHand = m_scheduler.isActive();
    m_undo->setVisible(isByHand);
    m_undo->setEnabled(isByHand && !m_scheduler.choices().empty());
    m_byHand->setText(isByHand ? Tr::tr("Start again") : Tr::tr("Be the scheduler"));
    const std::vector<SchedulerChoice> offers = m_scheduler.offers();
    m_step->setText(isRunning ? stepText(m_view)
                              : Tr::tr("Run the program to step through it, or be its scheduler."));
    if (isByHand && offers.empty() && m_scheduler.hasOffers())
        m_step->setText(
            Tr::tr("%1 Step on to the last one to choose again.").arg(stepText(m_view)));
    // Its length changes from choice to choice, and would move the buttons.
    m_step->setVisible(offers.empty());

    m_tasks = isRunning ? taskRows(m_view, offers) : std::vector<TaskRow>();
    if (m_tasks.size() > kMaxTaskRows) {
        const std::int64_t more = std::ssize(m_tasks) - std::int64_t{kMaxTaskRows} + 1;
        m_tasks.resize(kMaxTaskRows);
        m_tasks.back() = {formatCount(more), Tr::tr("more")};
    }
    while (m_rows.size() < m_tasks.size())
        addRow();
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        if (index < m_tasks.size())
            fill(m_rows[index], m_tasks[index]);
        m_rows[index].holder->setVisible(index < m_tasks.size());
    }
}

} // namespace qs
