#pragma once

#include "part_states.h"
#include "series.h"

#include <deque>

namespace qs {

/// The events of one job's parts. They can be a million, so they stay out of the job's history, and
/// no question replays more than a few hundred.
class PartLog
{
public:
    using Events = std::deque<Event>;

    struct Failure
    {
        Time at{};
        Status status = Status::None;
    };

    explicit PartLog(const PartStates &first) : m_latest(first) {}

    void record(Position position, const Event &event);

    const PartStates &latest() const { return m_latest; }
    /// Before `position`. `events` are the trace's.
    PartStates at(const Events &events, Position position) const;
    const std::vector<Position> &positions() const { return m_positions; }
    /// How many attempts start from one moment up to another.
    std::ptrdiff_t startsWithin(Time from, Time to) const;
    const std::vector<Failure> &failures() const { return m_failures; }

private:
    static constexpr std::size_t kEventsPerCopy = 256;

    PartStates m_latest;
    std::vector<PartStates> m_copies; ///< From before every so many events.
    std::vector<Position> m_positions;
    std::vector<Time> m_starts;
    std::vector<Failure> m_failures;
};

} // namespace qs
