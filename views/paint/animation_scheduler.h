#pragma once

#include "animations.h"

namespace qs {

/// Finds each token the first time at which it can travel without touching another.
class AnimationScheduler
{
public:
    /// It appends to `animations`.
    AnimationScheduler(const TokenSize &size, std::vector<Animation> &animations)
        : m_size(size), m_animations(animations)
    {}

    /// Animations come in the order of their events, each one of `together` of its kind in the
    /// instant `happened`. One that would trail its event too far is left out.
    void schedule(Animation animation, double happened, std::size_t together);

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
    bool scheduleBy(Animation animation, double latest);
    bool isClear(const Trail &trail) const;

    TokenSize m_size;
    std::vector<Animation> &m_animations;
    std::vector<Trail> m_trails;
    double m_queueIsClosedUp = kLongAgo;
    double m_listHasRoom = kLongAgo;
};

} // namespace qs
