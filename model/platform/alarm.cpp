#include "alarm.h"

namespace qs {

Alarm::Alarm(const RunClock &clock) : m_clock(clock), m_thread([this] { watch(); })
{
    connect(this, &Alarm::cameDue, this, &Alarm::rang, Qt::QueuedConnection);
}

Alarm::~Alarm()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_closing = true;
    }
    m_sleeper.wake();
    m_thread.join();
}

void Alarm::set(Time moment)
{
    // Far enough to mean never, and near enough to count in nanoseconds.
    constexpr Time kFarthest = std::chrono::years(100);
    decltype(m_due) due;
    if (moment < kFarthest)
        due = m_clock.zero + moment;

    const std::scoped_lock lock(m_mutex);
    if (due && (!m_due || *due < *m_due))
        m_sleeper.wake();
    m_due = due;
}

void Alarm::watch()
{
    std::unique_lock lock(m_mutex);
    while (!m_closing) {
        if (const auto due = m_due; !due || RunClock::Source::now() < *due) {
            lock.unlock();
            m_sleeper.sleepUntil(due);
            lock.lock();
        } else {
            m_due.reset();
            emit cameDue(QPrivateSignal());
        }
    }
}

} // namespace qs
