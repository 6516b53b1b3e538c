#include "sleeper.h"

#include "handle_windows.h"

#include <algorithm>
#include <array>

namespace qs::platform {
namespace {

// An ordinary wait ends only at a tick of the system's clock, every 15.6 ms.
Handle makeExactTimer()
{
    constexpr DWORD kHighResolution = 2; // From Windows 10, version 1803.
    Handle timer(CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS));
    return timer ? std::move(timer) : Handle(CreateWaitableTimerW(nullptr, FALSE, nullptr));
}

} // namespace

struct Sleeper::State
{
    Handle woken{CreateEventW(nullptr, FALSE, FALSE, nullptr)};
    Handle timer = makeExactTimer();
};

Sleeper::Sleeper() : m_state(std::make_shared<State>()) {}

void Sleeper::sleepUntil(std::optional<std::chrono::steady_clock::time_point> moment)
{
    if (moment) {
        using Ticks = std::chrono::duration<LONGLONG, std::ratio<1, 10'000'000>>;
        const Ticks left = std::chrono::ceil<Ticks>(*moment - std::chrono::steady_clock::now());
        // A negative time counts from now.
        const LARGE_INTEGER due{.QuadPart = -std::max<LONGLONG>(left.count(), 1)};
        SetWaitableTimer(m_state->timer.get(), &due, 0, nullptr, nullptr, FALSE);
    }
    const std::array handles{m_state->woken.get(), m_state->timer.get()};
    WaitForMultipleObjects(moment ? 2 : 1, handles.data(), FALSE, INFINITE);
}

void Sleeper::wake()
{
    SetEvent(m_state->woken.get());
}

} // namespace qs::platform
