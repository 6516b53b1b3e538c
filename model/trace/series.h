#pragma once

#include "position.h"
#include "timebase.h"

#include <vector>

namespace qs {

/// A count over the length of a trace. Of the values within one instant it keeps the last.
class Series
{
public:
    /// The event at `position` makes the count `value`.
    void set(Position position, Time at, int value);
    void add(Position position, Time at, int delta) { set(position, at, latest() + delta); }

    int latest() const { return m_steps.empty() ? 0 : m_steps.back().value; }
    bool everChanged() const { return !m_steps.empty(); }
    int at(Position position) const;
    /// The greatest value at any position from `from` to `to`.
    int peak(Position from, Position to) const;
    /// Of the whole run.
    int peak() const { return peakOfSteps(0, m_steps.size()); }

private:
    struct Step
    {
        Position event;
        int value;
    };

    std::size_t stepsBefore(Position position) const;
    int peakOfSteps(std::size_t first, std::size_t last) const;

    static constexpr std::size_t kBlock = 128;

    std::vector<Step> m_steps;
    std::vector<int> m_blockPeaks; ///< Of the blocks of steps that can no longer change.
    Time m_lastAt = kNever;
};

} // namespace qs
