#include "workspace_actions.h"

#include "tr.h"

#include <QWidget>

namespace qs {

WorkspaceActions::WorkspaceActions(Navigator &navigator, const RunActions &run, QObject *parent)
    : QObject(parent), m_navigator(navigator)
{
    makeSideSwitches();
    makePageSwitches();
    makeViewSwitches();
    reveal(ControlGroup::Modes, {run.live, run.simulated});
    reveal(ControlGroup::Stepping, {run.restart, run.stepBack, run.stepOn});
    reveal(ControlGroup::Speed, {run.slower, run.faster});
    reveal(ControlGroup::QueueButtons, {run.addJobs, run.newSeed, run.hold, run.cancelAll,
                                        run.clearPool, run.stopPool, run.startPool});
}

void WorkspaceActions::reveal(ControlGroup group, const QList<QAction *> &actions)
{
    for (const QAction *action : actions)
        connect(action, &QAction::triggered, this,
                [this, group] { m_navigator.go(&Workspace::use, group); });
}

QAction *WorkspaceActions::addSwitch(const char *name, const QString &text,
                                     const QList<QKeySequence> &keys, const QString &tip,
                                     const std::function<void()> &act,
                                     const std::function<bool(const Workspace &)> &isOn)
{
    auto *action = new QAction(text, this);
    action->setObjectName(QLatin1String(name));
    action->setShortcuts(keys);
    action->setToolTip(tip);
    action->setCheckable(true);
    const auto mark = [action, isOn](const Workspace &now) { action->setChecked(isOn(now)); };
    // Qt has turned the mark over by now, though the user may yet back out.
    connect(action, &QAction::triggered, this, [this, act, mark] {
        act();
        mark(m_navigator.workspace());
    });
    m_navigator.follow(action, mark);
    return action;
}

void WorkspaceActions::makeSideSwitches()
{
    home = addSwitch(
        "start", Tr::tr("&Home"), {Qt::ALT | Qt::Key_Home},
        Tr::tr("The start page, with all the presets"), [this] { m_navigator.toggleHome(); },
        &Workspace::isHome);
    lessons = addSwitch(
        "lessons", Tr::tr("Less&ons"), {Qt::CTRL | Qt::Key_L},
        Tr::tr("A course that leads to a limiter of your own"),
        [this] { m_navigator.toggle(Workspace::Side::Lessons); },
        [](const Workspace &now) { return now.isAt(Workspace::Side::Lessons); });
    code = addSwitch(
        "code", Tr::tr("Co&de"), {Qt::CTRL | Qt::Key_J},
        Tr::tr("Write a limiter in JavaScript or Python, and watch it run"),
        [this] { m_navigator.toggle(Workspace::Side::Code); },
        [](const Workspace &now) { return now.isAt(Workspace::Side::Code); });
}

void WorkspaceActions::makePageSwitches()
{
    using Page = Workspace::Page;
    const auto isAt = [](Page page) {
        return [page](const Workspace &now) { return now.isAt(page); };
    };
    compare = addSwitch(
        "compare", Tr::tr("&Compare"), {Qt::Key_C},
        Tr::tr("Compare variants of this scenario on the same jobs"),
        [this] { m_navigator.toggleComparison(); }, isAt(Page::Comparison));
    sweep = addSwitch(
        "sweep", Tr::tr("Find the best limit (s&weep)"), {Qt::CTRL | Qt::Key_K},
        Tr::tr("Sweep: try many values of the limit or another setting, and find the best"),
        [this] { m_navigator.toggleSweep(); }, isAt(Page::Sweep));
    sweep->setIconText(Tr::tr("Find best limit"));
    probe = addSwitch(
        "probe", Tr::tr("Pro&be a server"), {Qt::CTRL | Qt::Key_B},
        Tr::tr("Measure a real server under rising load, and make a scenario of it"),
        [this] { m_navigator.toggleProbe(); }, isAt(Page::Probe));
}

void WorkspaceActions::makeViewSwitches()
{
    const Workspace &shown = m_navigator.workspace();
    present = addSwitch(
        "present", Tr::tr("Pr&esent"), {Qt::Key_F5, Qt::Key_F11},
        Tr::tr("Full screen, with large type"),
        [this, &shown] { m_navigator.go(&Workspace::setPresenting, !shown.isPresenting()); },
        &Workspace::isPresenting);
    lowerPanel = addSwitch(
        "showLower", Tr::tr("Lower &panel"), {Qt::Key_W}, {},
        [this, &shown] {
            m_navigator.go(&Workspace::setLowerPanel, !shown.shows(ControlGroup::LowerPanel));
        },
        [](const Workspace &now) { return now.shows(ControlGroup::LowerPanel); });

    allControls = new QAction(this);
    allControls->setObjectName(QStringLiteral("allControls"));
    allControls->setShortcut(Qt::CTRL | Qt::Key_M);
    allControls->setToolTip(Tr::tr("Every setting, the charts, and the tools for comparing runs"));
    connect(allControls, &QAction::triggered, this, [this, &shown] {
        m_navigator.go(&Workspace::setAllControls, !shown.wantsAllControls());
    });
    m_navigator.follow(this, [this](const Workspace &now) {
        allControls->setText(now.wantsAllControls() ? Tr::tr("Show &fewer controls")
                                                    : Tr::tr("Show &all controls"));
    });
}

void showWithGroup(QWidget *widget, ControlGroup group, const Navigator &navigator)
{
    navigator.follow(
        widget, [widget, group](const Workspace &now) { widget->setVisible(now.shows(group)); });
}

} // namespace qs
