#pragma once

#include "controller.h"

#include <QAction>

namespace qs {

/// What a user can do to the run, once for the menus, the buttons and the keys.
class RunActions final : public QObject
{
    Q_OBJECT

public:
    static constexpr std::array kSpeeds{0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0};

    explicit RunActions(Controller &controller);

    /// Whether Page Up and Page Down step through the run, as the arrow keys do.
    void setStepsByPageKeys(bool steps) const;

    QAction *live, *simulated, *restart, *newSeed, *endTraffic;
    QAction *playPause, *stepBack, *stepOn, *jumpBack, *jumpOn, *toStart, *toEnd, *goLive;
    QAction *slower, *faster;
    QAction *raiseLimit, *lowerLimit, *hold, *cancelAll, *addJobs, *cancelJob, *retryJob;
    QAction *clearPool, *stopPool, *startPool;

private:
    QAction *add(const char *name, const QString &text, const QList<QKeySequence> &keys,
                 const std::function<void()> &act);
    void makeRunActions();
    void makeTimeActions();
    void makeCommands();
    void changeSpeed(int step);
    void refresh();

    Controller &m_controller;
    Workbench &m_bench;
    ViewState &m_view;
};

} // namespace qs
