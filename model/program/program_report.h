#pragma once

#include "ids.h"
#include "protocol.h"

#include <set>

namespace qs {

/// What a program's jobs are. Its first request decides.
enum class JobSource : std::uint8_t {
    Scenario, ///< It requests `QUEUESCOPE_URL/k`.
    Requests, ///< It has an address of its own, and each request is a job.
    Sleeps,   ///< It makes no request, and each sleep is a job.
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

    std::optional<protocol::Exit> exit; ///< Unset if it failed, or still waited when the run ended.
    std::optional<protocol::Error::Kind> error;
    bool hitBound = false;      ///< It failed, and not by an error that its runtime could name.
    bool polledTooLong = false; ///< That bound was on timers, and an answer was still to come.

    // These two come from Queuescope's own caller.
    std::string wrongResult;
    std::optional<Time> stoppedAt;

    std::int64_t turns = 0; ///< How often it was woken. With its timers, this is what a run costs.
    std::int64_t timersFired = 0;
    Time longestTimer{};
    Time longestPause{}; ///< Of the timers that have led to a request. Timeouts are none.
};

} // namespace qs
