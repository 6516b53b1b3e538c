#pragma once

#include "run_clock.h"

#include <QObject>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace qs {

/// A timer that is good to about a tenth of a millisecond. Qt's round up to whole ones, and over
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
    std::condition_variable m_changed;
    std::optional<RunClock::Source::time_point> m_due;
    bool m_closing = false;
    std::thread m_thread;
};

} // namespace qs
