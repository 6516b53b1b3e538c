#include "animations.h"

#include "animation_scheduler.h"

#include <bit>

namespace qs {
namespace {

/// Long enough that what happened earlier has next to no bearing on who waits for whom now.
constexpr double kLookBack = 4.5;
constexpr double kFadeTime = 0.1;
constexpr double kDropTick = 0.018;
constexpr int kDropTicksOnTheWay = 60;

/// How many of the log's events come before `position`.
std::size_t countBefore(const MoveLog &log, Position position)
{
    std::size_t before = 0;
    for (std::size_t step = std::bit_floor(log.size); step > 0; step /= 2) {
        if (before + step <= log.size && log.eventAt(before + step - 1) < position)
            before += step;
    }
    return before;
}

/// Adds the spans of time, from `from` to `to`, in which the log has more than can be followed
/// within `window`. However many events there are, a burst is skipped in a few steps.
void addBursts(const Trace &trace, const MoveLog &log, Time from, Time to, Time window,
               std::vector<Animations::Burst> &bursts)
{
    const auto timeAt = [&](std::size_t index) { return trace.event(log.eventAt(index)).at; };
    const auto countBy = [&](Time moment) { return countBefore(log, trace.positionAt(moment)); };
    const std::size_t end = countBy(to);
    for (std::size_t index = countBy(from); index < end;) {
        const Time at = timeAt(index);
        index = countBy(at);
        if (index <= log.mostFollowed)
            continue;
        if (const Time calm = timeAt(index - 1 - log.mostFollowed) + window; at < calm) {
            bursts.push_back({at, calm});
            index = countBy(calm - Time(1));
        }
    }
}

bool hasJustBounced(const Route &route, double distance)
{
    constexpr double kRecoil = 160;
    return route.turnsBackAt() > 0 && distance >= route.turnsBackAt()
           && distance < route.turnsBackAt() + kRecoil;
}

/// Scattered evenly from -0.5 to 0.5, and the same in every frame.
double scatter(std::int64_t index, double step)
{
    return std::fmod(static_cast<double>(index % 1009 * (index % 1013)) * step, 1) - 0.5;
}

} // namespace

double eased(double seconds, double length)
{
    const double share = std::clamp(seconds / length, 0.0, 1.0);
    return share * share * (3 - 2 * share);
}

// It speeds up for the first fifth of its time, and slows down for the last two.
double Animation::distanceAt(double seconds) const
{
    constexpr double kStarting = 0.2;
    constexpr double kStopping = 0.4;
    const double share = std::clamp((seconds - leaves) / (arrives - leaves), 0.0, 1.0);
    const double starting = std::min(share, kStarting);
    const double stopping = std::max(0.0, share - (1 - kStopping));
    const double gone = share - starting + starting * starting / (2 * kStarting)
                        - stopping * stopping / (2 * kStopping);
    return route.length() * gone / (1 - (kStarting + kStopping) / 2);
}

MoveLog moveLogOf(const Stays &stays)
{
    return {stays.size(), [&stays](std::size_t index) { return stays[index].from; }};
}

MoveLog moveLogOf(const std::vector<Position> &events)
{
    return {events.size(), [&events](std::size_t index) { return events[index]; }};
}

Animations::Animations(const Trace &trace, const Frame &frame)
    : m_trace(trace), m_motion(frame.motion), m_moment(frame.time),
      m_position(trace.positionAt(frame.time)),
      m_now(isPlaying() ? secondsOf(frame.time) + toSeconds(m_motion.overrun) : 0)
{}

Animations::Animations(const Trace &trace, const Frame &frame, const TokenSize &size,
                       const std::vector<MoveLog> &logs, const MoveOf &moveOf, BurstRule burstRule)
    : Animations(trace, frame)
{
    if (!isPlaying())
        return;
    m_size = size;
    const auto inRun = [this](double seconds) {
        return std::max(Time(1), fromMs(1e3 * seconds * m_motion.speed));
    };
    const Time window = inRun(burstRule.window);
    for (const MoveLog &log : logs)
        addBursts(trace, log, m_moment - inRun(kLookBack) - 2 * window,
                  m_moment + inRun(burstRule.lead), window, m_bursts);
    for (Burst &burst : m_bursts)
        burst.from -= inRun(burstRule.lead);

    std::vector<std::pair<Position, std::size_t>> followed; // Each with how many share its instant.
    for (const MoveLog &log : logs) {
        const std::size_t end = countBefore(log, m_position);
        for (std::size_t index = countBefore(log, positionAgo(kLookBack)); index < end;) {
            const Time at = trace.event(log.eventAt(index)).at;
            const Burst *burst = burstAt(at);
            const std::size_t next =
                countBefore(log, trace.positionAt(burst != nullptr ? burst->to - Time(1) : at));
            for (std::size_t one = index; burst == nullptr && one < next; ++one)
                followed.emplace_back(log.eventAt(one), next - index);
            index = next;
        }
    }
    std::ranges::sort(followed);
    // An event may be in two logs: one that ends a job may also begin the stay of a leaked slot.
    const auto isSame = [](const auto &one, const auto &other) { return one.first == other.first; };
    followed.erase(std::unique(followed.begin(), followed.end(), isSame), followed.end());

    AnimationScheduler scheduler(size, m_animations);
    for (const auto &[event, together] : followed) {
        const JobId job = trace.event(event).job();
        const double happened = timeOf(event);
        const double caughtUp = restsFrom(job);
        if (std::optional<Move> move = moveOf(event, happened - caughtUp)) {
            scheduler.schedule({std::move(*move), event, job, std::max(happened, caughtUp)},
                               happened, together);
        }
    }
    m_isBouncing = std::ranges::any_of(m_animations, [this](const Animation &animation) {
        return m_now < animation.arrives
               && hasJustBounced(animation.route, animation.distanceAt(m_now));
    });
    addStream(logs, moveOf);
}

// Each tick may emit a particle for each log, on the route of one of its latest moves. A lone move
// gives one particle. In a burst they are an even sample, so that tracks and colours keep their
// shares.
void Animations::addStream(const std::vector<MoveLog> &logs, const MoveOf &moveOf)
{
    constexpr std::size_t kSample = 20; // So many ticks share the moves of that time.
    const auto latest = static_cast<std::int64_t>(m_now / kDropTick);
    const auto positionOf = [this](std::int64_t tick) {
        return positionAt(static_cast<double>(tick) * kDropTick);
    };
    std::vector<std::pair<std::size_t, std::size_t>> moves(logs.size()); // The first, and how many.
    for (std::int64_t tick = std::max<std::int64_t>(0, latest - kDropTicksOnTheWay); tick <= latest;
         ++tick) {
        const Position from = positionOf(tick - std::int64_t{kSample});
        const Position to = positionOf(tick);
        if (from == to)
            continue;
        std::size_t busiest = kSample;
        for (std::size_t log = 0; log < logs.size(); ++log) {
            const std::size_t first = countBefore(logs[log], from);
            moves[log] = {first, countBefore(logs[log], to) - first};
            busiest = std::max(busiest, moves[log].second);
        }
        const std::size_t turn = static_cast<std::size_t>(tick) * 7 % kSample;
        for (std::size_t log = 0; log < logs.size(); ++log) {
            const auto [first, count] = moves[log];
            if (const std::size_t chosen = turn * busiest / kSample; chosen < count)
                addParticle(logs[log].eventAt(first + chosen), tick, moveOf);
        }
    }
}

void Animations::addParticle(Position event, std::int64_t tick, const MoveOf &moveOf)
{
    constexpr double kSpeed = 560;
    constexpr double kSpread = 8;
    const std::optional<Move> move =
        find(event) != nullptr ? std::nullopt : moveOf(event, -kLongAgo);
    if (!move)
        return;
    const double pace = std::max(kSpeed, move->route.length() / (kDropTicksOnTheWay * kDropTick));
    const double distance = (m_now - static_cast<double>(tick) * kDropTick) * pace;
    if (distance >= move->route.length())
        return;
    m_isBouncing = m_isBouncing || hasJustBounced(move->route, distance);
    const QPointF aside(scatter(tick, 0.7548776662), scatter(tick, 0.5698402910));
    const bool isBeforeBounce = distance < move->route.turnsBackAt();
    m_stream.push_back({move->route.pointAt(distance) + aside * kSpread,
                        (isBeforeBounce ? move->styleBeforeBounce : move->style).tone});
}

const Animations::Burst *Animations::burstAt(Time moment) const
{
    const auto found = std::ranges::find_if(m_bursts, [moment](const Burst &burst) {
        return burst.from <= moment && moment < burst.to;
    });
    return found != m_bursts.end() ? &*found : nullptr;
}

double Animations::timeOf(Position event) const
{
    const Time at = m_trace.event(event).at;
    return isPlaying() && at > m_motion.since ? secondsOf(at) : kLongAgo;
}

Position Animations::positionAt(double seconds) const
{
    const Time moment = std::max(m_motion.since, fromMs(1e3 * seconds * m_motion.speed));
    return std::min(m_position, m_trace.positionAt(moment));
}

Position Animations::positionAgo(double seconds) const
{
    return isPlaying() ? positionAt(m_now - seconds) : m_position;
}

const Animation *Animations::find(Position event) const
{
    const auto next = std::ranges::upper_bound(m_animations, event, {}, &Animation::event);
    return next != m_animations.begin() && next[-1].event == event ? &next[-1] : nullptr;
}

double Animations::restsFrom(JobId job) const
{
    const auto last =
        std::ranges::find(m_animations.rbegin(), m_animations.rend(), job, &Animation::job);
    if (last == m_animations.rend())
        return kLongAgo;
    return last->arrives + (last->to == Move::To::Queue ? kRollTime : 0);
}

std::vector<Token> Animations::tokens() const
{
    std::vector<Token> tokens;
    for (const Animation &animation : m_animations) {
        const bool waits = m_now < animation.leaves;
        if (m_now < animation.ready || m_now >= animation.arrives
            || (waits && animation.from != Move::From::Seat))
            continue;
        const double distance = animation.distanceAt(m_now);
        Token token{waits ? animation.seat : animation.route.pointAt(distance), m_size,
                    animation.job,
                    distance < animation.route.turnsBackAt() ? animation.styleBeforeBounce
                                                             : animation.style};
        if (animation.from == Move::From::Gate)
            token.opacity = 0.5 + 0.5 * eased(m_now - animation.leaves, kFadeTime);
        if (animation.to == Move::To::Gate)
            token.opacity *= 0.5 + 0.5 * eased(animation.arrives - m_now, kFadeTime);
        tokens.push_back(token);
    }
    return tokens;
}

} // namespace qs
