#pragma once

#include "scenario.h"

#include <QString>

namespace qs {

/// Timed commands as a person thinks of them: an outage is one event, though it takes two.
struct TimedEvent
{
    QString label;
    Time from{};
    std::optional<Time> to;            ///< Set for a span.
    std::size_t command = 0;           ///< The index of the one that begins it.
    std::optional<std::size_t> ending; ///< That of the one that ends it. A spike has none.
    bool isOutage = false;

    /// `outage, 5 s to 8 s`
    QString text() const;
    bool operator==(const TimedEvent &) const = default;
};

/// Only this many commands are drawn, so that a frame stays quick.
inline constexpr std::size_t kMaxCommandsShown = 200;

/// In order of their commands. A span is a hold and its resume; a change to the server and the
/// one that takes it back; or added jobs that arrive over time, which end when they do on average.
std::vector<TimedEvent> timedEventsOf(const Scenario &scenario);

/// The mean time from one of the group's arrivals to the next.
Time meanGapOf(const JobGroup &group);

} // namespace qs
