#pragma once

#include "frame.h"
#include "route.h"
#include "token.h"
#include "trace.h"

#include <functional>

// A job changes place in no time, so its token is animated afterwards. Each frame recomputes the
// animations of the last few seconds, so a picture stays a function of the trace and the playhead.
// Times that are a `double` are seconds on the viewer's clock.

namespace qs {

inline constexpr double kLongAgo = -1e18;
/// How long a token takes to roll from the far end of a queue to its place.
inline constexpr double kRollTime = 0.5;

/// The most moves of one kind that the eye can follow at a time.
inline constexpr std::size_t kMaxFollowed = 8;

/// From 0 to 1, gently at both ends, as `seconds` goes from 0 to `length`.
double eased(double seconds, double length);

/// Where an event sends a job's token.
struct Move
{
    enum class From : std::uint8_t {
        Seat,  ///< It is seen at `seat` until it leaves.
        Gate,  ///< It comes out of the side of a place, and fades in.
        Queue, ///< It stands in the queue until it leaves by the head.
    };
    enum class To : std::uint8_t { Seat, Gate, Queue, List };

    Route route;
    TokenStyle style = {};
    TokenStyle styleBeforeBounce = {}; ///< If the route turns back.
    From from = From::Gate;
    To to = To::Gate;
    QPointF seat = {};
    std::optional<QPointF> waitingSpot =
        {};                           ///< On the first stretch: where it can wait for its turn.
    Position stayBegan = kNoPosition; ///< The event that began the stay which it leaves.
};

/// A move with its times, scheduled so that its token touches no other.
struct Animation : Move
{
    Position event = 0;
    JobId job = JobId::None;
    double ready = 0; ///< The event has happened, and the job's token has caught up with it.
    double leaves = 0;
    double arrives = 0;
    double closingTime = 0; ///< In which the queue closes up behind it.

    double distanceAt(double seconds) const;
};

/// The events of one kind of move, oldest first.
struct MoveLog
{
    std::size_t size = 0;
    std::function<Position(std::size_t index)> eventAt;
    std::size_t mostFollowed = kMaxFollowed;
};

MoveLog moveLogOf(const Stays &stays);
MoveLog moveLogOf(const std::vector<Position> &events);

/// Gives an event's move, if it has one. The job's token had been in its place for `rested` by
/// then.
using MoveOf = std::function<std::optional<Move>(Position event, double rested)>;

/// One particle of the stream that replaces tokens when moves come too fast to follow.
struct Particle
{
    QPointF centre;
    Tone tone;
};

/// All tokens and particles that are moving in one frame.
class Animations
{
public:
    /// When a log has more moves than can be followed within `window`, all moves become a stream.
    /// It begins `lead` earlier, so that no token comes to a place that is filling without tokens.
    struct BurstRule
    {
        double window = 0;
        double lead = 0;
    };

    struct Burst
    {
        Time from;
        Time to;
    };

    /// With nothing on its way.
    Animations(const Trace &trace, const Frame &frame);
    Animations(const Trace &trace, const Frame &frame, const TokenSize &size,
               const std::vector<MoveLog> &logs, const MoveOf &moveOf, BurstRule burstRule);

    bool isPlaying() const { return m_motion.speed > 0; }
    Time moment() const { return m_moment; }
    double now() const { return m_now; }
    /// `kLongAgo` for what has been shown in its place already.
    double timeOf(Position event) const;
    /// The position after all that had happened so many seconds ago.
    Position positionAgo(double seconds) const;

    bool isStreamed(Position event) const { return burstAt(m_trace.event(event).at) != nullptr; }
    /// In the order of their events. Some have arrived, and some have yet to leave.
    const std::vector<Animation> &all() const { return m_animations; }
    /// The last of the event's animations.
    const Animation *find(Position event) const;
    /// When the job's token has come to the end of all its animations.
    double restsFrom(JobId job) const;

    /// All but those that still stand in a queue.
    std::vector<Token> tokens() const;
    const std::vector<Particle> &stream() const { return m_stream; }
    /// Whether a token or a particle has just turned back.
    bool isBouncing() const { return m_isBouncing; }

private:
    double secondsOf(Time moment) const { return toSeconds(moment) / m_motion.speed; }
    Position positionAt(double seconds) const;
    const Burst *burstAt(Time moment) const;
    void addStream(const std::vector<MoveLog> &logs, const MoveOf &moveOf);
    void addParticle(Position event, std::int64_t tick, const MoveOf &moveOf);

    const Trace &m_trace;
    Motion m_motion;
    TokenSize m_size;
    Time m_moment;
    Position m_position;
    double m_now;
    std::vector<Burst> m_bursts;
    std::vector<Animation> m_animations;
    std::vector<Particle> m_stream;
    bool m_isBouncing = false;
};

} // namespace qs
