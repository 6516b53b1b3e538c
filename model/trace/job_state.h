#pragma once

#include "part_states.h"
#include "trace.h"

#include <optional>

namespace qs {

/// All that was so of one job at one moment.
struct JobState
{
    JobId id = JobId::None;
    Phase phase = Phase::Pending;
    Position moved = kNoPosition; ///< The event that began the phase.
    Time since{};
    Time until = kNever; ///< When the wait ends, where that is known.
    Time arrived = kNever;
    Time firstStart = kNever;
    Status status = Status::None; ///< Of the job once it has ended; before, of its last attempt.
    bool obeysRetryAfter = false;
    bool leakedSlot = false;
    bool retryWasRefused = false;  ///< By the budget.
    bool wasShed = false;          ///< Its last 503 was for waiting too long in a server's queue.
    bool faultWasInjected = false; ///< Its last attempt never reached the real server.
    std::optional<MethodSeen> method;
    int inFlight = 0;
    bool hedgeHasWon = false;

    std::optional<PartStates> parts; ///< If it last went in parts.

    // The latest attempt that was not a hedged request. Parts count as attempts, and the first of
    // them gives `attemptStart`.
    int attempt = 0;
    int hedges = 0;    ///< That have started since.
    Time hedgeStart{}; ///< Of the latest of those.
    std::uint32_t server = 0;
    Time attemptStart{};
    std::int64_t bodyBytes = 0;
    std::int64_t bytesSent = 0;
    bool sendingTakesTime = false; ///< Or else the body is through before anyone could see it go.
    std::optional<RequestState> request; ///< Unset until the server has it.
    Time requestSince{};
    std::optional<Time> service; ///< At full speed.
    Time workDone{};             ///< Of `service`, while the server works on it.
    Time workTook{};             ///< Once the server has answered.

    /// From 0 to 1: of the body where sending it takes time, and else of the server's work.
    double progress() const;
    /// Once the job has ended: from its arrival to its first attempt, from the start of its last
    /// attempt to its end, and from its arrival to its end.
    Time wait() const { return std::min(firstStart, since) - arrived; }
    Time replyTime() const { return since - attemptStart; }
    Time total() const { return since - arrived; }
};

JobState jobState(const Trace &trace, JobId job, Time moment);
/// The same, for a caller who has the moment's position at hand.
JobState jobState(const Trace &trace, JobId job, Time moment, Position position);

/// Under `Fault::LateClaim`: a slot that the limiter has seen free and is about to take.
struct PendingClaim
{
    JobId job;
    Time at;
};

/// They are known by the starts that they lead to, so a live run shows each only afterwards.
std::vector<PendingClaim> pendingClaims(const Trace &trace, Time moment);

/// How far `moment` is on the way from `from` to `to`, from 0 to 1.
double fractionOf(Time from, Time to, Time moment);

} // namespace qs
