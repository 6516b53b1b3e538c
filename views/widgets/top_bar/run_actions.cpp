#include "run_actions.h"

#include "job_state.h"

namespace qs {

RunActions::RunActions(Controller &controller)
    : m_controller(controller), m_bench(controller.bench()), m_view(m_bench.view())
{
    makeRunActions();
    makeTimeActions();
    makeCommands();
    connect(&m_bench, &Workbench::changed, this, &RunActions::refresh);
    connect(&m_view, &ViewState::selectionChanged, this, &RunActions::refresh);
    connect(&m_view.playhead(), &Playhead::moved, this, &RunActions::refresh);
    refresh();
}

QAction *RunActions::add(const char *name, const QString &text, const QList<QKeySequence> &keys,
                         const std::function<void()> &act)
{
    auto *action = new QAction(text, this);
    action->setObjectName(QLatin1String(name));
    action->setShortcuts(keys);
    connect(action, &QAction::triggered, this, act);
    return action;
}

void RunActions::makeRunActions()
{
    live = add("live", Tr::tr("&Live HTTP: send real requests"), {Qt::CTRL | Qt::Key_1},
               [this] { m_bench.setMode(Mode::Live); });
    live->setIconText(Tr::tr("Live HTTP"));
    live->setToolTip(Tr::tr("Send real requests, in real time, to a server inside Queuescope"));
    simulated = add("simulated", Tr::tr("&Simulation: compute the run"), {Qt::CTRL | Qt::Key_2},
                    [this] { m_bench.setMode(Mode::Simulated); });
    simulated->setIconText(Tr::tr("Simulation"));
    simulated->setToolTip(
        Tr::tr("Compute the run without sending anything, so that you can rewind and change it"));
    for (QAction *mode : {live, simulated})
        mode->setCheckable(true);

    restart = add("restart", Tr::tr("Start &again"), {Qt::CTRL | Qt::Key_R},
                  [this] { m_bench.restart(); });
    restart->setToolTip(Tr::tr("Start again with the same delays and errors"));
    newSeed = add("newSeed", Tr::tr("Ra&ndomise the delays and errors"),
                  {Qt::CTRL | Qt::SHIFT | Qt::Key_R}, [this] { m_controller.pickNewSeed(); });
    newSeed->setIconText(Tr::tr("Randomise"));
    newSeed->setToolTip(
        Tr::tr("Start again with different random delays and errors, from a new seed"));
    endTraffic = add("endTraffic", {}, {}, [this] {
        if (!m_bench.source().stop())
            m_bench.endOutsideTraffic();
    });
}

void RunActions::makeTimeActions()
{
    Playhead *playhead = &m_view.playhead();
    playPause = add("playPause", Tr::tr("&Pause"), {Qt::Key_Space},
                    [playhead] { playhead->isMoving() ? playhead->pause() : playhead->play(); });
    stepBack = add("stepBack", Tr::tr("Step &back"), {Qt::Key_Left}, [this] { m_view.step(-1); });
    stepOn = add("stepOn", Tr::tr("Step f&orward"), {Qt::Key_Right}, [this] { m_view.step(1); });
    const auto jump = [playhead](int way) {
        return [=] { playhead->seek(playhead->time() + way * fromMs(1000 * playhead->speed())); };
    };
    jumpBack = add("jumpBack", Tr::tr("Jump back"), {Qt::SHIFT | Qt::Key_Left}, jump(-1));
    jumpOn = add("jumpOn", Tr::tr("Jump forward"), {Qt::SHIFT | Qt::Key_Right}, jump(1));
    toStart = add("toStart", Tr::tr("To the s&tart"), {Qt::Key_Home},
                  [playhead] { playhead->seek(Time()); });
    toEnd = add("toEnd", Tr::tr("To the &end"), {Qt::Key_End}, [this] { m_view.seekToEnd(); });
    goLive = add("goLive", Tr::tr("&Go live"), {Qt::Key_L}, [playhead] { playhead->goLive(); });
    goLive->setToolTip(Tr::tr("Catch up with the traffic"));
    slower = add("slower", Tr::tr("&Slower"), {Qt::Key_BracketLeft}, [this] { changeSpeed(-1); });
    faster = add("faster", Tr::tr("&Faster"), {Qt::Key_BracketRight}, [this] { changeSpeed(1); });
}

void RunActions::setStepsByPageKeys(bool steps) const
{
    for (const auto &[action, key] :
         {std::pair(stepBack, Qt::Key_PageUp), {stepOn, Qt::Key_PageDown}})
        action->setShortcuts(QList<QKeySequence>{action->shortcut(), key}.first(steps ? 2 : 1));
}

void RunActions::makeCommands()
{
    const auto give = [this](const Action &action) {
        return [this, action] { m_controller.obey(action); };
    };
    raiseLimit = add("raiseLimit", Tr::tr("&Raise the limit"), {Qt::Key_Plus, Qt::Key_Equal},
                     [this] { m_controller.stepLimit(1); });
    lowerLimit = add("lowerLimit", Tr::tr("Lo&wer the limit"), {Qt::Key_Minus},
                     [this] { m_controller.stepLimit(-1); });
    hold = add("hold", {}, {Qt::Key_H}, [this] {
        m_controller.obey(m_controller.isHeld() ? Action(ResumeQueue()) : HoldQueue());
    });
    cancelAll =
        add("cancelAll", Tr::tr("&Cancel all"), {Qt::SHIFT | Qt::Key_Delete}, give(CancelAll()));
    addJobs =
        add("addJobs", Tr::tr("A&dd 5 jobs"), {Qt::Key_A}, [this] { m_controller.addJobs(5); });
    cancelJob = add("cancelJob", Tr::tr("Cancel &job"), {Qt::Key_Delete},
                    [this] { m_controller.obey(CancelJob{m_view.selected()}); });
    retryJob = add("retryJob", Tr::tr("Retr&y job"), {Qt::Key_R},
                   [this] { m_controller.obey(RetryJob{m_view.selected()}); });
    clearPool = add("clearPool", Tr::tr("Clear pool"), {}, give(ClearPool()));
    clearPool->setToolTip(Tr::tr("Destroy the idle objects"));
    stopPool = add("stopPool", Tr::tr("Stop pool"), {}, give(StopPool()));
    startPool = add("startPool", Tr::tr("Start pool"), {}, give(StartPool()));
}

void RunActions::changeSpeed(int step)
{
    // A lesson may have set a speed between two of these.
    const double speed = m_view.playhead().speed();
    const auto index = step > 0 ? std::ranges::upper_bound(kSpeeds, speed) - kSpeeds.begin()
                                : std::ranges::lower_bound(kSpeeds, speed) - kSpeeds.begin() - 1;
    m_view.playhead().setSpeed(kSpeeds[std::clamp<std::ptrdiff_t>(index, 0, kSpeeds.size() - 1)]);
}

void RunActions::refresh()
{
    const Playhead &playhead = m_view.playhead();
    const Trace &trace = m_view.trace();
    const Position position = m_view.position();
    live->setChecked(m_bench.mode() == Mode::Live);
    simulated->setChecked(m_bench.mode() == Mode::Simulated);
    playPause->setText(playhead.isMoving() || m_bench.runs().isBusy() ? Tr::tr("&Pause")
                       : playhead.isAtEnd()                           ? Tr::tr("Re&play")
                                                                      : Tr::tr("&Play"));
    endTraffic->setVisible(!m_bench.showsDocument());
    if (endTraffic->isVisible())
        endTraffic->setText(m_bench.source().texts().endAction);
    goLive->setVisible(playhead.isBehindLive());
    hold->setText(m_controller.isHeld() ? Tr::tr("Resume &queue") : Tr::tr("Hold &queue"));
    const bool obeys = m_view.takesCommands() && m_bench.source().capabilities().controlsJobs
                       && !m_controller.runsProgram();
    addJobs->setEnabled(obeys && m_bench.showsDocument());
    for (QAction *command : {hold, clearPool, stopPool, startPool})
        command->setEnabled(obeys);
    cancelAll->setEnabled(
        obeys && trace.count(Gauge::Open, position) + trace.count(Gauge::Bystanders, position) > 0);

    const bool selected = m_view.selected() != JobId::None && !m_bench.isLocked();
    const Phase phase =
        selected ? jobState(trace, m_view.selected(), playhead.time(), position).phase : Phase::Ok;
    cancelJob->setEnabled(obeys && !hasEnded(phase));
    retryJob->setEnabled(obeys && hasEnded(phase) && phase != Phase::Ok);

    const auto pool = trace.latest<PoolChanged>(position);
    const bool stopped = pool.has_value() && pool->state >= PoolState::Stopping;
    clearPool->setVisible(pool.has_value());
    stopPool->setVisible(pool.has_value() && !stopped);
    startPool->setVisible(stopped);
}

} // namespace qs
