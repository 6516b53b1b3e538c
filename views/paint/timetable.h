#pragma once

#include "journeys.h"

namespace qs {

/// Finds each token the first time at which it can travel without touching another.
class Timetable
{
public:
    /// It appends to `journeys`.
    Timetable(const TokenSize &size, std::vector<Journey> &journeys)
        : m_size(size), m_journeys(journeys)
    {}

    /// Animations come in the order of their events, each one of `together` of its kind in the
    /// instant `happened`. One that would trail its event too far is left out.
    void book(Journey journey, double happened, std::size_t together);

private:
    /// Where a token is at each tick.
    struct Trail
    {
        std::int64_t ready = 0;
        std::int64_t leaves = 0;
        std::optional<QPointF> seat = {};
        std::vector<QPointF> points = {}; ///< From `leaves` on.

        std::int64_t end() const { return leaves + std::ssize(points); }
    };

    /// False if it cannot leave by `latest`.
    bool bookBy(Journey journey, double latest);
    bool isClear(const Trail &trail) const;

    TokenSize m_size;
    std::vector<Journey> &m_journeys;
    std::vector<Trail> m_trails;
    double m_queueIsClosedUp = kLongAgo;
    double m_listHasRoom = kLongAgo;
};

} // namespace qs
