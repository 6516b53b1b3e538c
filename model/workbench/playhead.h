#pragma once

#include "motion.h"
#include "run_clock.h"

#include <QElapsedTimer>
#include <QTimer>

#include <optional>

namespace qs {

/// The moment that every view shows. It moves only the picture: live traffic goes on without it.
class Playhead final : public QObject
{
    Q_OBJECT

public:
    Playhead();

    Time time() const { return m_time; }
    double speed() const { return m_speed; }
    /// Playing, and not yet at the end.
    bool isMoving() const { return m_playing && !isAtEnd(); }
    bool isPaused() const { return !m_playing; }
    bool isAtEnd() const { return m_time >= m_end; }
    /// Behind traffic that is still going on.
    bool isBehindLive() const { return m_clock && !m_following && m_end == kNever; }
    /// The latest moment that there is anything to show of.
    Time horizon() const;

    /// After a pause or the end, what is on its way still arrives. A jump puts all in its place.
    Motion motion() const;

    /// For a new run, of which nothing is known yet.
    void reset();
    /// `kNever` for a run that is still open.
    void setEnd(Time end);
    void setClock(RunClock clock);

    void play();
    void pause();
    void seek(Time moment);
    void setSpeed(double speed);
    void goLive();
    /// Moves on as if `elapsed` real time had passed. The playhead's own timer calls this.
    void advance(Time elapsed);

signals:
    void moved();
    /// Anything but the time has changed.
    void changed();

private:
    Time scaled(Time realTime) const;
    void settle();
    void update();

    Time m_time{};
    Time m_end{};
    Time m_settledAt{-1};
    Time m_overrun{};
    double m_speed = 1;
    bool m_playing = true;
    bool m_following = false;
    std::optional<RunClock> m_clock;
    QTimer m_timer;
    QElapsedTimer m_sinceTick;
};

} // namespace qs
