#pragma once

#include "position.h"

#include <array>
#include <vector>

namespace qs {

/// The time that something spends in one place.
struct Stay
{
    Position from = 0;         ///< The event that began it.
    Position to = kNoPosition; ///< The event that ended it.
    std::uint32_t seat = 0;    ///< Where it sits, in places with numbered seats.
};

/// All the stays of one place, in order of entry. A tree of their ends finds those that cover a
/// position in time that depends on the answer, not on the length of the run.
class Stays
{
public:
    enum class Direction : std::uint8_t { OldestFirst, NewestFirst };

    std::uint32_t open(Position event, std::uint32_t seat = 0);
    void close(std::uint32_t index, Position event);

    const Stay &operator[](std::size_t index) const { return m_stays[index]; }
    std::size_t size() const { return m_stays.size(); }
    std::size_t begunBefore(Position position) const;

    /// Appends those that cover `position` to `found`, until it holds `most`.
    void collect(Position position, Direction direction, std::size_t most,
                 std::vector<Stay> &found) const;
    /// How many of those that cover `position` began before the event `before`.
    std::size_t count(Position position, Position before = kNoPosition) const;

private:
    struct Ends
    {
        Position earliest;
        Position latest;
    };

    struct Search
    {
        Position position;
        std::size_t begun; ///< Only the stays before this index matter.
    };

    static constexpr std::size_t kFanBits = 5;
    static constexpr std::size_t kFan = 1U << kFanBits;
    static constexpr std::size_t kDepth = 4;

    std::size_t nodeCount(std::size_t level) const;
    Ends endsOf(std::size_t level, std::size_t node) const;
    void refresh(std::size_t index);
    template <typename Visitor>
    bool descend(std::size_t level, std::size_t parent, Search search, Direction direction,
                 Visitor &visit) const;

    std::vector<Stay> m_stays;
    /// Level 0 is the stays themselves; a node of level n, kept at n - 1, spans kFan^n of them.
    std::array<std::vector<Ends>, kDepth> m_levels;
};

} // namespace qs
