#pragma once

#include "timebase.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace qs {

/// One request, as its client saw it.
struct Observation
{
    enum class Outcome : std::uint8_t {
        Served,
        Refused, ///< Such as by 429 or 503. If the load explains that, it cost the server nothing.
        Unanswered, ///< It was load for this long, but how much work it needed is not known.
    };

    Time start{};
    Time end{};
    Outcome outcome = Outcome::Served;
    std::uint32_t kind = 0; ///< Requests of one kind are taken to need about the same work.
};

/// The requests of one capture or one probe.
struct Measurement
{
    std::vector<Observation> requests; ///< In order of start.
    /// Whether requests with the same start stand in the order in which they were sent.
    bool tiesAreInOrder = true;
    /// False if start times were estimated from coarse timestamps.
    bool hasExactTimes = true;

    std::ptrdiff_t refusals() const
    {
        return std::ranges::count(requests, Observation::Outcome::Refused, &Observation::outcome);
    }
};

constexpr Observation::Outcome outcomeOfHttp(int status)
{
    return status == 429 || status == 503 ? Observation::Outcome::Refused
                                          : Observation::Outcome::Served;
}

} // namespace qs
