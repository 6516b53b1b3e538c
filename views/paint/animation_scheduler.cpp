#include "animation_scheduler.h"

namespace qs {
namespace {

constexpr double kTimetableTick = 0.02;
constexpr double kMaxDepartureDelay = 1.3;
constexpr double kMaxTravelTime = 0.9;
constexpr double kTimeBetweenRows = 0.16;
/// Tokens keep this far apart at the ticks, and so do not touch between them.
constexpr double kClearance = 5;

static_assert(kMaxDepartureDelay + kMaxTravelTime + kRollTime < toSeconds(Motion::kMaxOverrun));

std::int64_t tickFrom(double seconds)
{
    return static_cast<std::int64_t>(std::ceil(seconds / kTimetableTick - 1e-6));
}

} // namespace

bool AnimationScheduler::isClear(const Trail &trail) const
{
    return std::ranges::none_of(m_trails, [&](const Trail &other) {
        const std::int64_t end = std::min(trail.end(), other.end());
        for (std::int64_t tick = std::max(trail.leaves, other.seat ? other.ready : other.leaves);
             tick < end; ++tick) {
            const bool waits = tick < other.leaves;
            if (m_size.collide(trail.points[tick - trail.leaves],
                               waits && other.seat ? *other.seat
                                                   : other.points[tick - other.leaves],
                               waits ? 0 : kClearance))
                return true;
        }
        return false;
    });
}

void AnimationScheduler::schedule(Animation animation, double happened, std::size_t together)
{
    const double latest = happened + kMaxDepartureDelay;
    animation.closingTime = together > 1 ? 0.12 : 0.2;
    if (!animation.waitingSpot) {
        scheduleBy(animation, latest);
        return;
    }
    if (scheduleBy(animation, animation.ready + kTimetableTick))
        return;

    // It may not wait in a slot that is another job's by now.
    Animation aside = animation;
    aside.route = Route({animation.route.pointAt(0), *animation.waitingSpot});
    aside.to = Move::To::Seat;
    if (animation.route.turnsBackAt() > 0)
        aside.style = animation.styleBeforeBounce;
    if (!scheduleBy(aside, latest))
        return;
    animation.route = animation.route.from(*animation.waitingSpot);
    animation.from = Move::From::Seat;
    animation.seat = *animation.waitingSpot;
    animation.ready = m_animations.back().arrives;
    if (!scheduleBy(animation, latest)) {
        m_animations.pop_back();
        m_trails.pop_back();
    }
}

bool AnimationScheduler::scheduleBy(Animation animation, double latest)
{
    const std::int64_t ticks =
        tickFrom(std::min(kMaxTravelTime, 0.12 + animation.route.length() / 900));
    const double length = static_cast<double>(ticks) * kTimetableTick;
    Trail trail{tickFrom(animation.ready)};
    if (animation.from == Move::From::Seat)
        trail.seat = animation.seat;
    animation.arrives = length;
    for (std::int64_t tick = 0; tick <= ticks; ++tick)
        trail.points.push_back(animation.route.pointAt(
            animation.distanceAt(static_cast<double>(tick) * kTimetableTick)));

    double earliest = animation.ready;
    if (animation.from == Move::From::Queue)
        earliest = std::max(earliest, m_queueIsClosedUp);
    if (animation.to == Move::To::List)
        earliest = std::max(earliest, m_listHasRoom - length);
    trail.leaves = tickFrom(earliest);
    while (trail.leaves <= tickFrom(latest) && !isClear(trail))
        ++trail.leaves;
    if (trail.leaves > tickFrom(latest))
        return false;

    animation.leaves = static_cast<double>(trail.leaves) * kTimetableTick;
    animation.arrives = animation.leaves + length;
    if (animation.from == Move::From::Queue)
        m_queueIsClosedUp = animation.leaves + animation.closingTime;
    if (animation.to == Move::To::List)
        m_listHasRoom = animation.arrives + kTimeBetweenRows;
    m_animations.push_back(std::move(animation));
    m_trails.push_back(std::move(trail));
    return true;
}

} // namespace qs
