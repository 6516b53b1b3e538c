#include "timetable.h"

namespace qs {
namespace {

constexpr double kTimetableTick = 0.02;
constexpr double kLongestDelay = 1.3;
constexpr double kLongestJourney = 0.9;
constexpr double kTimeBetweenRows = 0.16;
/// Tokens keep this far apart at the ticks, and so do not touch between them.
constexpr double kClearance = 5;

static_assert(kLongestDelay + kLongestJourney + kRollTime < toSeconds(Motion::kLongest));

std::int64_t tickFrom(double seconds)
{
    return static_cast<std::int64_t>(std::ceil(seconds / kTimetableTick - 1e-6));
}

} // namespace

bool Timetable::isClear(const Trail &trail) const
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

void Timetable::book(Journey journey, double happened, std::size_t together)
{
    const double latest = happened + kLongestDelay;
    journey.closingTime = together > 1 ? 0.12 : 0.2;
    if (!journey.siding) {
        bookBy(journey, latest);
        return;
    }
    if (bookBy(journey, journey.ready + kTimetableTick))
        return;

    // It may not wait in a slot that is another job's by now.
    Journey aside = journey;
    aside.route = Route({journey.route.pointAt(0), *journey.siding});
    aside.to = Move::To::Seat;
    if (journey.route.turnsBackAt() > 0)
        aside.style = journey.styleBeforeBounce;
    if (!bookBy(aside, latest))
        return;
    journey.route = journey.route.from(*journey.siding);
    journey.from = Move::From::Seat;
    journey.seat = *journey.siding;
    journey.ready = m_journeys.back().arrives;
    if (!bookBy(journey, latest)) {
        m_journeys.pop_back();
        m_trails.pop_back();
    }
}

bool Timetable::bookBy(Journey journey, double latest)
{
    const std::int64_t ticks =
        tickFrom(std::min(kLongestJourney, 0.12 + journey.route.length() / 900));
    const double length = static_cast<double>(ticks) * kTimetableTick;
    Trail trail{tickFrom(journey.ready)};
    if (journey.from == Move::From::Seat)
        trail.seat = journey.seat;
    journey.arrives = length;
    for (std::int64_t tick = 0; tick <= ticks; ++tick)
        trail.points.push_back(
            journey.route.pointAt(journey.distanceAt(static_cast<double>(tick) * kTimetableTick)));

    double earliest = journey.ready;
    if (journey.from == Move::From::Queue)
        earliest = std::max(earliest, m_queueIsClosedUp);
    if (journey.to == Move::To::List)
        earliest = std::max(earliest, m_listHasRoom - length);
    trail.leaves = tickFrom(earliest);
    while (trail.leaves <= tickFrom(latest) && !isClear(trail))
        ++trail.leaves;
    if (trail.leaves > tickFrom(latest))
        return false;

    journey.leaves = static_cast<double>(trail.leaves) * kTimetableTick;
    journey.arrives = journey.leaves + length;
    if (journey.from == Move::From::Queue)
        m_queueIsClosedUp = journey.leaves + journey.closingTime;
    if (journey.to == Move::To::List)
        m_listHasRoom = journey.arrives + kTimeBetweenRows;
    m_journeys.push_back(std::move(journey));
    m_trails.push_back(std::move(trail));
    return true;
}

} // namespace qs
