#pragma once

#include "ids.h"
#include "part_layout.h"
#include "states.h"
#include "status.h"
#include "timebase.h"

#include <string>
#include <variant>

// What a run tells those who watch it: one struct for each kind of event. A `client` or a
// `server` is an index, from 0.

namespace qs {

struct JobsAdded
{
    std::int64_t jobsInAll = 0;
};

/// The members that do not belong to the new phase keep their defaults.
struct JobMoved
{
    JobId job = JobId::None;
    Phase phase = Phase::Pending;

    // For a wait.
    Time until{}; ///< When a start delay or a backoff ends, or a queued job would time out.
    bool byRetryAfter = false;

    // For a phase with a connection.
    std::uint16_t attempt = 0;  ///< See `shortNumber`.
    std::int64_t bodyBytes = 0; ///< Also for `InParts`.

    // For an outcome.
    Status status = Status::None;
    bool leakedSlot = false;

    /// An attempt without a body has no `Sending` phase.
    bool startsAttempt() const
    {
        return phase == Phase::Sending || (phase == Phase::AwaitingReply && bodyBytes == 0);
    }
};

/// An attempt that starts while the job has another in flight, and so changes no phase. The job
/// keeps its phase until all of them have ended.
struct HedgeStarted
{
    JobId job = JobId::None;
    std::uint16_t attempt = 0; ///< See `shortNumber`.
    std::int64_t bodyBytes = 0;
};

struct AttemptEnded
{
    JobId job = JobId::None;
    Status status = Status::None;
    std::uint32_t extra = 0; ///< Its number, if it began as a hedged request or sent a part.
};

struct BodyProgress
{
    JobId job = JobId::None;
    std::int64_t bytesSent = 0;
    PartNumber part = 0;
};

/// The last attempt of the job, or of its part, has ended before its body was through.
struct BodyCut
{
    JobId job = JobId::None;
    std::int64_t bytesUnsent = 0;
    PartNumber part = 0;
};

struct RequestMoved
{
    JobId job = JobId::None;
    std::uint16_t attempt = 0; ///< See `shortNumber`.
    RequestState state = RequestState::Queued;
    Time work{};                  ///< For `Working`: how long it takes at a pace of 1.
    Status status = Status::None; ///< For `Answered`, where it may be `Dropped`, and `Refused`.

    std::uint64_t key() const { return AttemptId{job, attempt}.key(); }
};

struct LimitSet
{
    int limit = 0;
    std::uint32_t client = 0;
};

struct GateChanged
{
    Gate gate = Gate::Open;
    Time opensAt = kNever;
    std::uint32_t client = 0;
};

/// Of the client's rate.
struct TokenSpent
{
    Time returnsAt{};
    std::uint32_t client = 0;
};

struct ServerTokenSpent
{
    Time returnsAt{};
    std::uint32_t server = 0;
};

struct ObjectMoved
{
    std::uint32_t object = 0; ///< From 1. The clients' pools take the numbers in turn.
    ObjectState state = ObjectState::Creating;
    ObjectCause cause = ObjectCause::None;
    Time doneAt{};                ///< While the factory works on it.
    JobId borrower = JobId::None; ///< For `Borrowed`.
};

struct PoolChanged
{
    PoolState state = PoolState::Starting;
    std::uint32_t client = 0;
};

/// From now on, each request that the server works on gets through its work at this pace. Until
/// the first of these, the pace is 1.
struct PaceChanged
{
    double pace = 1;
    std::uint32_t server = 0;
};

/// A task of the program waits at a line of its source. Waits are numbered from 0, in the order of
/// these events.
struct WaitBegan
{
    std::uint32_t line = 0;
    bool isRequest = false;
    std::uint32_t thread = 0; ///< From 1, which is the main one; 0 in a program without threads.
};

struct WaitEnded
{
    std::uint32_t wait = 0;
};

/// The job that the waiting task goes on to request; `None` if it turns out to request several.
struct WaitNamed
{
    std::uint32_t wait = 0;
    JobId job = JobId::None;
};

/// A piece of what the program prints.
struct Printed
{
    static constexpr std::size_t kMaxBytes = 7;

    std::int64_t bytes = 0; ///< The first is the lowest.
    std::uint8_t size = 0;
    bool isError = false;

    /// The start of the text, as far as it fits.
    static Printed of(std::string_view text, bool isError = false)
    {
        Printed piece{.isError = isError};
        for (const unsigned char byte : text.substr(0, kMaxBytes))
            piece.bytes |= std::int64_t{byte} << 8 * piece.size++;
        return piece;
    }

    void appendTo(std::string &text) const
    {
        for (int index = 0; index < size; ++index)
            text += static_cast<char>(bytes >> 8 * index);
    }
};

/// The balancer has chosen. Only where there is more than one server.
struct Routed
{
    JobId job = JobId::None;
    std::uint16_t attempt = 0; ///< See `shortNumber`.
    std::uint32_t server = 0;

    std::uint64_t key() const { return AttemptId{job, attempt}.key(); }
};

struct ServerEjected
{
    Time until{};
    std::uint32_t server = 0;
};

struct BreakerChanged
{
    BreakerState state = BreakerState::Closed;
    Time until{}; ///< For `Open`.
    std::uint32_t client = 0;
};

struct BudgetChanged
{
    double tokens = 0;
    std::uint32_t client = 0;
};

/// The job has retries left, but the budget allows none. It fails next.
struct RetryRefused
{
    JobId job = JobId::None;
};

/// An HTTP request has left for a real server. One attempt may send several, such as through a
/// redirect, or none.
struct RequestSent
{
    JobId job = JobId::None;
};

/// The jobs of this run are the requests of a client that is not ours.
struct WatchBegan
{
    bool hasUpstream = false; ///< The server model stands in front of a real server.
};

/// The HTTP method of a watched job, cut to ten letters.
struct MethodSeen
{
    static constexpr std::size_t kMaxLetters = 10;
    static constexpr int kBitsPerLetter = 6;

    JobId job = JobId::None;
    std::int64_t letters = 0; ///< The first is the lowest. Each is from ! to _, less a space.

    static MethodSeen of(JobId job, std::string_view method);
    std::string name() const;
};

/// The attempt that ends next got a fault from the model in front of a real server.
struct FaultInjected
{
    JobId job = JobId::None;
    Status status = Status::None; ///< For a hang, `Cancelled`.
};

/// The answer that ends the job's attempt next asks a watched client to wait.
struct RetryAfterGiven
{
    JobId job = JobId::None;
    Time wait{};
};

/// A watched job has the method, URL and body of another, and is no retry of it.
struct JobRepeated
{
    JobId job = JobId::None;
    JobId original = JobId::None; ///< The same for all jobs that are alike.
    bool onlyReads = false;       ///< As far as that shows, as with GET.
};

/// The job moves to `InParts` next.
struct PartsPlanned
{
    JobId job = JobId::None;
    std::int64_t partBytes = 0;
};

/// `Sending` starts the job's next attempt. A part goes straight from `Pending` to `Ok` if a real
/// server turns out to have it, and back if that has lost it.
struct PartMoved
{
    JobId job = JobId::None;
    PartNumber part = 0;
    Phase phase = Phase::Pending;
    Time until{};           ///< For a backoff.
    std::int64_t bytes = 0; ///< For `Sending`.

    bool startsAttempt() const { return phase == Phase::Sending; }
};

/// A piece of the text that the next event about a task or a variable takes.
struct TextGiven
{
    std::int64_t bytes = 0; ///< As in `Printed`.
    std::uint8_t size = 0;
};

/// A task or a thread of the program exists. They count from 0, and the text is its name.
struct TaskBegan
{
    std::uint32_t thread = 0; ///< 0 unless it is one.
};

/// From `Running` to the task's next move is one step. The text lists its own variables.
struct TaskMoved
{
    std::uint32_t task = 0;
    TaskState state = TaskState::Ready;
    std::uint32_t line = 0;
};

struct TaskRequested
{
    std::uint32_t task = 0;
    JobId job = JobId::None;
};

/// A variable of the program is about to change for the first time. They count from 0, the text is
/// its name, and its next `VariableSet` has the value that it has had so far.
struct VariableFound
{
    std::uint32_t sinceStep = 0; ///< The first after which it existed, counted from 0.
};

/// The text is its value.
struct VariableSet
{
    std::uint32_t variable = 0;
    bool isDropped = false; ///< It has turned out to exist more than once, so it has no one value.
};

/// The program goes on, but has taken more steps than are kept.
struct StepsCut
{
};

/// In a run whose schedule the user chooses: when the program's next timer is due.
struct TimerPending
{
    Time due = kNever;
};

/// Recordings store a kind's place in this list, so new ones go at the end.
using EventKinds =
    std::variant<JobsAdded, JobMoved, AttemptEnded, BodyProgress, BodyCut, RequestMoved, LimitSet,
                 GateChanged, TokenSpent, ServerTokenSpent, ObjectMoved, PoolChanged, PaceChanged,
                 HedgeStarted, WaitBegan, WaitEnded, WaitNamed, Printed, Routed, ServerEjected,
                 BreakerChanged, BudgetChanged, RetryRefused, RequestSent, WatchBegan,
                 FaultInjected, RetryAfterGiven, JobRepeated, MethodSeen, PartsPlanned, PartMoved,
                 TextGiven, TaskBegan, TaskMoved, TaskRequested, VariableFound, VariableSet,
                 StepsCut, TimerPending>;

/// An event has room for only the low 16 bits of an attempt's number.
constexpr std::uint16_t shortNumber(std::uint32_t attempt)
{
    return static_cast<std::uint16_t>(attempt);
}

} // namespace qs
