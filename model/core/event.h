#pragma once

#include "ids.h"
#include "status.h"
#include "timebase.h"

#include <vector>

// What a run tells those who watch it. Recordings store the numbers of these enums, so new
// values go at the end.

namespace qs {

/// Where a job is. All but the last four name what it waits for.
enum class Phase : std::uint8_t {
    Pending,            ///< Not arrived yet.
    Delayed,            ///< value: when the start delay ends.
    Queued,             ///< value: when it would time out. The `Gate` says why it waits.
    AwaitingConnection, ///<
    Sending,            ///< value: the body's size. code: the attempt.
    AwaitingReply,      ///< The same.
    BackingOff,         ///< value: when it ends. code: 1 if Retry-After set it.
    BackingOffInSlot,   ///< The same.
    AwaitingRate,       ///< A retry that kept its slot.
    Ok,                 ///< code: the status, for all four.
    Failed,             ///< value: 1 if it leaked its slot.
    Rejected,
    Cancelled,
};

constexpr bool hasEnded(Phase phase)
{
    return phase >= Phase::Ok;
}

constexpr bool isOpen(Phase phase)
{
    return phase != Phase::Pending && !hasEnded(phase);
}

constexpr bool hasConnection(Phase phase)
{
    return phase == Phase::Sending || phase == Phase::AwaitingReply;
}

/// Whether a job in this phase holds a slot, unless it is a bystander.
constexpr bool needsSlot(Phase phase)
{
    return phase >= Phase::AwaitingConnection && phase <= Phase::AwaitingRate
           && phase != Phase::BackingOff;
}

/// Why the job at the head of the queue cannot leave it.
enum class Gate : std::uint8_t {
    Open,
    Held,
    SlotsTaken,
    Rate,
    BatchRunning,
    BatchPause,
    PoolCreating,
    PoolValidating,
    PoolResting, ///< Nothing is made for a while after a failure.
    LateClaim,
};

inline constexpr Gate kLastGate = Gate::LateClaim;

/// Where a request is, as the server sees it.
enum class RequestState : std::uint8_t {
    InLine,
    Working,   ///< value: how long the work takes.
    Hanging,   ///<
    Answered,  ///< value: the status, which may be `Dropped`.
    Refused,   ///< value: the status.
    Abandoned, ///< The client has gone; the request stays where it was.
    Stopped,   ///< The client has gone, and the server lets go.
};

/// value: when the factory will be done; or, for `Borrowed`, the job.
enum class ObjectState : std::uint8_t { Creating, Idle, Validating, Borrowed, Destroying, Gone };

/// Why a pool object changed state.
enum class ObjectCause : std::uint8_t {
    None,
    Created,
    CreateFailed,
    Valid,
    Invalid,
    Returned,
    AttemptFailed,
    IdleTooLong,
    Cleared,
    Unwanted,
};

enum class PoolState : std::uint8_t { Starting, Started, Stopping, Stopped };

enum class EventKind : std::uint8_t {
    JobsAdded,    ///< value: jobs in all.
    JobMoved,     ///< subject: the job. state: a Phase.
    AttemptEnded, ///< subject: the job. code: the status.
    BodyProgress, ///< subject: the job. value: bytes sent so far.
    BodyCut,      ///< subject: the job. value: bytes of its last attempt that were never sent.
    RequestMoved, ///< subject: the job. code: the attempt. state: a RequestState.
    LimitSet,     ///< value: the limit.
    GateChanged,  ///< state: a Gate. value: when it will open, if that is known.
    TokenSpent,   ///< value: when the client's rate gives it back.
    ServerTokenSpent,
    ObjectMoved, ///< subject: the object. state: an ObjectState. code: an ObjectCause.
    PoolChanged, ///< state: a PoolState.
};

/// Kept to 24 bytes, because a trace holds about six for each job.
struct Event
{
    Time at{};
    std::int64_t value = 0;
    std::uint32_t subject = 0;
    std::uint16_t code = 0;
    EventKind kind = EventKind::JobsAdded;
    std::uint8_t state = 0;

    static Event of(EventKind kind, Time at, std::int64_t value) { return {at, value, 0, 0, kind}; }

    template <typename State>
    static Event of(EventKind kind, Time at, std::int64_t value, State state,
                    std::uint32_t subject = 0, std::uint32_t code = 0)
    {
        return {at,      value,
                subject, static_cast<std::uint16_t>(code),
                kind,    static_cast<std::uint8_t>(state)};
    }

    static Event about(JobId job, EventKind kind, Time at, std::int64_t value)
    {
        return {at, value, number(job), 0, kind};
    }

    JobId job() const { return static_cast<JobId>(subject); }
    Phase phase() const { return static_cast<Phase>(state); }
    Gate gate() const { return static_cast<Gate>(state); }
    RequestState requestState() const { return static_cast<RequestState>(state); }
    ObjectState objectState() const { return static_cast<ObjectState>(state); }
    ObjectCause objectCause() const { return static_cast<ObjectCause>(code); }
    PoolState poolState() const { return static_cast<PoolState>(state); }
    Status status() const { return static_cast<Status>(code); }
    Time time() const { return Time(value); }

    bool isAboutJob() const
    {
        return kind >= EventKind::JobMoved && kind <= EventKind::RequestMoved;
    }

    /// An attempt without a body has no `Sending` phase.
    bool startsAttempt() const
    {
        return kind == EventKind::JobMoved
               && (phase() == Phase::Sending || (phase() == Phase::AwaitingReply && value == 0));
    }

    bool operator==(const Event &) const = default;
};

class EventSink
{
public:
    EventSink() = default;
    EventSink(const EventSink &) = default;
    EventSink &operator=(const EventSink &) = default;
    virtual ~EventSink() = default;

    virtual void record(const Event &event) = 0;
};

/// Passes each event on to several sinks, and counts them.
class EventFan final : public EventSink
{
public:
    explicit EventFan(std::vector<EventSink *> sinks) : m_sinks(std::move(sinks)) {}

    void record(const Event &event) override
    {
        ++m_count;
        for (EventSink *sink : m_sinks)
            sink->record(event);
    }

    std::int64_t count() const { return m_count; }

private:
    std::vector<EventSink *> m_sinks;
    std::int64_t m_count = 0;
};

} // namespace qs
