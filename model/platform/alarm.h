#pragma once

#include "run_clock.h"
#include "sleeper.h"

#include <QObject>

#include <mutex>
#include <optional>
#include <thread>

namespace qs {

/// A timer that is as exact as `Sleeper`. Qt's round up to whole milliseconds, and over
/// many short jobs that would part a live run from its simulation.
class Alarm final : public QObject
{
    Q_OBJECT

public:
    explicit Alarm(const RunClock &clock);
    ~Alarm() override;

    /// Replaces the moment set before, which may still ring. `kNever` turns it off.
    void set(Time moment);

signals:
    void rang();
    void cameDue(QPrivateSignal);

private:
    void watch();

    const RunClock &m_clock;
    std::mutex m_mutex;
    platform::Sleeper m_sleeper;
    std::optional<RunClock::Source::time_point> m_due;
    bool m_closing = false;
    std::thread m_thread;
};

} // namespace qs
