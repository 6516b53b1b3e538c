#include "sleeper.h"

#include <condition_variable>
#include <mutex>

namespace qs::platform {

struct Sleeper::State
{
    std::mutex mutex;
    std::condition_variable woken;
    bool isWoken = false;
};

Sleeper::Sleeper() : m_state(std::make_shared<State>()) {}

void Sleeper::sleepUntil(std::optional<std::chrono::steady_clock::time_point> moment)
{
    std::unique_lock lock(m_state->mutex);
    const auto isWoken = [this] { return m_state->isWoken; };
    if (moment)
        m_state->woken.wait_until(lock, *moment, isWoken);
    else
        m_state->woken.wait(lock, isWoken);
    m_state->isWoken = false;
}

void Sleeper::wake()
{
    {
        const std::scoped_lock lock(m_state->mutex);
        m_state->isWoken = true;
    }
    m_state->woken.notify_one();
}

} // namespace qs::platform
