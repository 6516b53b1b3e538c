#pragma once

#include "ids.h"
#include "protocol.h"
#include "run_end.h"

#include <set>

namespace qs {

/// What a program's jobs are. Its first request decides.
enum class JobSource : std::uint8_t {
    Scenario, ///< It requests `QUEUESCOPE_URL/k`.
    Requests, ///< It has an address of its own, and each request is a job.
    Sleeps,   ///< It makes no request, and each sleep is a job.
};

/// Where a request was made. Of the runs in one process, only the first that makes any tells this,
/// for its first 300.
struct RequestStack
{
    std::int64_t job = 0;   ///< As in `protocol::Fetch`.
    std::vector<int> lines; ///< Of the calls under way in its task or thread, innermost first.
};

/// What a runtime has seen that helps to name a mistake. It comes in notes of the kinds below,
/// which no user is shown.
struct ProgramEvidence
{
    std::vector<RequestStack> requests; ///< `evidence:request`, with the numbers as its text.
    /// `evidence:blocked`: the event loop stood still at that line. The text says for what:
    /// `sleep`, `request`, `clock`, `lock` or `arrivals`.
    std::vector<protocol::Note> blocked;
    /// `evidence:unawaited`: the coroutine that the text names was made at that line, and never
    /// ran.
    std::vector<protocol::Note> unawaited;
    /// `evidence:died`: the slip that the text tells, such as a `NameError`, has ended a thread.
    std::vector<protocol::Note> deaths;
};

/// What a program has done that the events do not tell.
struct ProgramReport
{
    JobSource jobSource = JobSource::Scenario;
    bool hasRequested = false;
    bool usesArrivals = false;
    bool usesThreads = false;
    std::string firstUnknownPath; ///< The first path that it requested and that is no job's.
    std::set<JobId> leftOpen;     ///< Jobs with a request in flight when it ended.
    std::vector<protocol::Note> notes;
    ProgramEvidence evidence;

    std::optional<protocol::Exit> exit; ///< Unset if it failed, or still waited when the run ended.
    std::optional<protocol::Error::Kind> error;
    bool hitBound = false;      ///< It failed, and not by an error that its runtime could name.
    bool polledTooLong = false; ///< That bound was on timers, and an answer was still to come.
    bool ranTooLong = false;    ///< That bound was on the length of one turn.
    ProgramFailure failure;     ///< If it failed.

    // These two come from Queuescope's own caller.
    std::string wrongResult;
    std::optional<Time> stoppedAt;

    std::int64_t turns = 0; ///< How often it was woken. With its timers, this is what a run costs.
    std::int64_t timersFired = 0;
    Time longestTimer{};
    Time longestPause{}; ///< Of the timers that have led to a request. Timeouts are none.
};

} // namespace qs
