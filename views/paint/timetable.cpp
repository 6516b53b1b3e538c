#include "timetable.h"

namespace qs {
namespace {

constexpr double kTimetableTick = 0.02;
constexpr double kLongestDelay = 1.3;
constexpr double kLongestJourney = 1;
constexpr double kTimeBetweenRows = 0.16;
/// Tokens keep this far apart at the ticks, and so do not touch between them.
constexpr double kClearance = 7;

static_assert(kLongestDelay + kLongestJourney + kRollTime < toSeconds(Motion::kLongest));

std::int64_t tickFrom(double seconds)
{
    return static_cast<std::int64_t>(std::ceil(seconds / kTimetableTick - 1e-6));
}

} // namespace

double Timetable::restsFrom(JobId job) const
{
    const auto last = std::ranges::find(m_journeys.rbegin(), m_journeys.rend(), job, &Journey::job);
    if (last == m_journeys.rend())
        return kLongAgo;
    return last->arrives + (last->to == Move::To::Queue ? kRollTime : 0);
}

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
    const std::int64_t ticks =
        tickFrom(std::min(kLongestJourney, 0.26 + journey.route.length() / 950));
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
    const std::int64_t latest = tickFrom(happened + kLongestDelay);
    trail.leaves = tickFrom(earliest);
    while (trail.leaves <= latest && !isClear(trail))
        ++trail.leaves;
    if (trail.leaves > latest)
        return;

    journey.leaves = static_cast<double>(trail.leaves) * kTimetableTick;
    journey.arrives = journey.leaves + length;
    journey.closingTime = together > 3 ? 0.14 : 0.2;
    if (journey.from == Move::From::Queue)
        m_queueIsClosedUp = journey.leaves + journey.closingTime;
    if (journey.to == Move::To::List)
        m_listHasRoom = journey.arrives + kTimeBetweenRows;
    m_journeys.push_back(std::move(journey));
    m_trails.push_back(std::move(trail));
}

} // namespace qs
