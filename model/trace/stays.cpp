#include "stays.h"

#include <algorithm>

namespace qs {

std::uint32_t Stays::open(Position event, std::uint32_t seat)
{
    const std::size_t index = m_stays.size();
    m_stays.push_back({event, kNoPosition, seat});
    for (std::size_t level = 1; level <= kDepth; ++level) {
        std::vector<Ends> &nodes = m_levels[level - 1];
        if (index >> (kFanBits * level) == nodes.size())
            nodes.push_back({kNoPosition, kNoPosition});
        nodes.back().latest = kNoPosition;
    }
    return static_cast<std::uint32_t>(index);
}

void Stays::close(std::uint32_t index, Position event)
{
    m_stays[index].to = event;
    refresh(index);
}

// Events only grow, so the stay that closes a node's last open one is also its latest.
void Stays::refresh(std::size_t index)
{
    const Position event = m_stays[index].to;
    bool closed = true;
    for (std::size_t level = 1; level <= kDepth; ++level) {
        const std::size_t node = index >> (kFanBits * level);
        const std::size_t last = std::min((node + 1) * kFan, nodeCount(level - 1));
        for (std::size_t child = last; closed && child > node * kFan; --child)
            closed = endsOf(level - 1, child - 1).latest != kNoPosition;
        Ends &ends = m_levels[level - 1][node];
        ends = {std::min(ends.earliest, event), closed ? event : kNoPosition};
    }
}

std::size_t Stays::begunBefore(Position position) const
{
    return std::ranges::lower_bound(m_stays, position, {}, &Stay::from) - m_stays.begin();
}

std::size_t Stays::nodeCount(std::size_t level) const
{
    return level == 0 ? m_stays.size() : m_levels[level - 1].size();
}

Stays::Ends Stays::endsOf(std::size_t level, std::size_t node) const
{
    return level == 0 ? Ends{m_stays[node].to, m_stays[node].to} : m_levels[level - 1][node];
}

// Calls visit(first, last) for each run of stays that all cover the position, until it says stop.
template <typename Visitor>
bool Stays::descend(std::size_t level, std::size_t parent, Search search, Direction direction,
                    Visitor &visit) const
{
    const std::size_t span = std::size_t{1} << (kFanBits * level);
    const std::size_t first = parent * kFan;
    const std::size_t begun = (search.begun + span - 1) / span;
    const std::size_t last = level == kDepth ? begun : std::min(first + kFan, begun);
    for (std::size_t step = 0; first + step < last; ++step) {
        const std::size_t node =
            direction == Direction::OldestFirst ? first + step : last - 1 - step;
        const Ends ends = endsOf(level, node);
        if (ends.latest < search.position)
            continue;
        const bool goOn = ends.earliest >= search.position
                              ? visit(node * span, std::min((node + 1) * span, search.begun))
                              : descend(level - 1, node, search, direction, visit);
        if (!goOn)
            return false;
    }
    return true;
}

void Stays::collect(Position position, Direction direction, std::size_t most,
                    std::vector<Stay> &found) const
{
    auto take = [&](std::size_t first, std::size_t last) {
        while (first < last && found.size() < most)
            found.push_back(m_stays[direction == Direction::OldestFirst ? first++ : --last]);
        return found.size() < most;
    };
    descend(kDepth, 0, {position, begunBefore(position)}, direction, take);
}

std::size_t Stays::count(Position position, Position before) const
{
    std::size_t total = 0;
    auto add = [&](std::size_t first, std::size_t last) {
        total += last - first;
        return true;
    };
    descend(kDepth, 0, {position, begunBefore(std::min(position, before))}, Direction::OldestFirst,
            add);
    return total;
}

} // namespace qs
