#pragma once

#include <array>
#include <cstdint>

// The states that events tell of. Recordings store their numbers, so new ones go at the end.

namespace qs {

/// Where a job is. All but the four outcomes name what it waits for. A part has the same phases.
enum class Phase : std::uint8_t {
    Pending, ///< Not arrived yet.
    Delayed,
    Queued, ///< The `Gate` says why it waits.
    AwaitingConnection,
    Sending,
    AwaitingReply,
    BackingOff,
    BackingOffInSlot,
    AwaitingRate, ///< A retry that kept its slot.
    Ok,
    Failed,
    Rejected,
    Cancelled,
    InParts, ///< It holds a slot, and its parts have the connections.
};

inline constexpr std::size_t kPhaseCount = static_cast<std::size_t>(Phase::InParts) + 1;

constexpr bool hasEnded(Phase phase)
{
    return phase >= Phase::Ok && phase <= Phase::Cancelled;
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
    return phase == Phase::AwaitingConnection || hasConnection(phase)
           || phase == Phase::BackingOffInSlot || phase == Phase::AwaitingRate
           || phase == Phase::InParts;
}

/// How many jobs are in each phase.
class PhaseCounts
{
public:
    void addPending(std::int64_t jobs) { at(Phase::Pending) += jobs; }
    void move(Phase from, Phase to)
    {
        --at(from);
        ++at(to);
    }

    std::int64_t operator[](Phase phase) const { return m_counts[static_cast<std::size_t>(phase)]; }
    std::int64_t ended() const
    {
        return (*this)[Phase::Ok] + (*this)[Phase::Failed] + (*this)[Phase::Rejected]
               + (*this)[Phase::Cancelled];
    }

private:
    std::int64_t &at(Phase phase) { return m_counts[static_cast<std::size_t>(phase)]; }

    std::array<std::int64_t, kPhaseCount> m_counts{};
};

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
    Program, ///< A program is the client, and has not requested the job.
};

inline constexpr Gate kLastGate = Gate::Program;

/// Where a request is, as the server sees it.
enum class RequestState : std::uint8_t {
    Queued,
    Working,
    Hanging,
    Answered,
    Refused,
    Abandoned, ///< The client has gone; the request stays where it was.
    Stopped,   ///< The client has gone, and the server lets go.
    PassedOn,  ///< A real server has it. It still takes up the model's capacity.
};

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

/// Of a task or a thread in a user's program.
enum class TaskState : std::uint8_t { Ready, Running, Waiting, Ended };

enum class BreakerState : std::uint8_t {
    Closed,
    Open,  ///< Once its time is up, the next attempt is the trial.
    Trial, ///< One attempt is in flight, and decides.
};

} // namespace qs
