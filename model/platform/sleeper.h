#pragma once

#include <chrono>
#include <memory>
#include <optional>

namespace qs::platform {

/// Lets one thread sleep until a moment, as exactly as the system can, unless another wakes it.
class Sleeper
{
public:
    Sleeper();

    /// Without a moment, until it is woken. It may return early.
    void sleepUntil(std::optional<std::chrono::steady_clock::time_point> moment);
    /// Ends this sleep, or else the next.
    void wake();

private:
    struct State;

    std::shared_ptr<State> m_state;
};

} // namespace qs::platform
