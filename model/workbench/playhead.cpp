#include "playhead.h"

namespace qs {

Playhead::Playhead()
{
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.setInterval(16);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        const Time elapsed(m_sinceTick.nsecsElapsed() / 1000);
        m_sinceTick.start();
        advance(elapsed);
    });
}

Time Playhead::horizon() const
{
    return m_clock ? std::min(m_end, m_clock->now()) : m_end;
}

Time Playhead::scaled(Time realTime) const
{
    return fromMs(toMs(realTime) * m_speed);
}

Motion Playhead::motion() const
{
    return m_timer.isActive() ? Motion{m_speed, m_settledAt, m_overrun} : Motion();
}

void Playhead::settle()
{
    m_settledAt = m_time;
    m_overrun = Time();
}

void Playhead::reset()
{
    m_time = m_end = m_overrun = Time();
    m_settledAt = Motion().since;
    m_clock.reset();
    m_playing = true;
    m_following = m_speed == 1;
    update();
}

void Playhead::setEnd(Time end)
{
    if (end > m_time && isAtEnd() && m_time > Time())
        settle();
    else if (end > m_time && m_playing)
        m_overrun = Time();
    m_end = end;
    m_time = std::min(m_time, end);
    update();
}

void Playhead::setClock(RunClock clock)
{
    m_clock = clock;
    setEnd(kNever);
}

void Playhead::play()
{
    if (isAtEnd()) {
        seek(Time());
        m_settledAt = Motion().since;
    } else if (!m_playing) {
        settle();
    }
    m_playing = true;
    update();
}

void Playhead::pause()
{
    m_playing = false;
    m_following = false;
    update();
}

void Playhead::seek(Time moment)
{
    m_time = std::clamp(moment, Time(), horizon());
    settle();
    m_following = false;
    update();
}

void Playhead::setSpeed(double speed)
{
    m_speed = speed;
    settle();
    m_following = m_following && speed == 1;
    update();
}

void Playhead::goLive()
{
    m_speed = 1;
    m_playing = true;
    m_following = true;
    m_time = horizon();
    settle();
    update();
}

void Playhead::advance(Time elapsed)
{
    if (!isMoving()) {
        m_overrun += elapsed;
        m_overrun < Motion::kMaxOverrun ? emit moved() : update();
        return;
    }

    const Time limit = horizon();
    m_time = m_clock && m_following ? limit : std::min(limit, after(m_time, scaled(elapsed)));
    if (isBehindLive() && m_time == limit)
        goLive();
    else if (isAtEnd())
        update();
    else
        emit moved();
}

// The timer runs only while the picture changes, so that a window at rest draws nothing.
void Playhead::update()
{
    const bool isAtRest = m_settledAt >= m_time || m_overrun >= Motion::kMaxOverrun;
    if (!isMoving() && isAtRest) {
        m_timer.stop();
    } else if (!m_timer.isActive()) {
        m_timer.start();
        m_sinceTick.start();
    }
    emit changed();
    emit moved();
}

} // namespace qs
