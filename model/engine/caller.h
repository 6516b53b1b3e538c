#pragma once

#include "attempt_table.h"
#include "run_end.h"
#include "workload.h"

#include <functional>
#include <memory>

namespace qs {

/// What a caller works with. All of it outlives the caller.
struct CallerContext
{
    const Scenario &scenario;
    Workload &workload;
    AttemptTable &attempts;
    EventFan &events;
    std::uint32_t client = 0; ///< Its index.
    /// During a round of a simulation: no reply or command will come before this, unless the caller
    /// goes on to start or abort an attempt. Empty in a live run.
    std::function<Time()> quietUntil = {};
};

/// What a caller expects after a round.
struct Outlook
{
    Time nextWake{};
    bool isIdle = false;      ///< Only a reply could move one of its jobs.
    bool mayTryAgain = false; ///< Even a job that has ended.
    bool hasHalted = false;   ///< The run cannot go on. `Caller::explainHalt` says why.
    int queued = 0;
    int tasks = 0;
};

/// A client: it takes jobs as they arrive, decides when each makes an attempt, and ends them. It
/// does no I/O and reads no clock.
class Caller
{
public:
    Caller() = default;
    Caller(const Caller &) = delete;
    Caller &operator=(const Caller &) = delete;
    virtual ~Caller() = default;

    virtual void bodySent(Time now, AttemptId id) = 0;
    /// The attempt has just left the table.
    virtual void attemptEnded(Time now, const Reply &reply, const AttemptStart &start) = 0;

    // A round is these three, with `obey` once for each command that is due.
    virtual void beginRound(Time now) = 0;
    virtual void obey(Time now, const Action &action) = 0;
    virtual Outlook finishRound(Time now) = 0;

    /// Those that are about its queue and its tasks.
    virtual Totals totals(Time now) const = 0;
    /// Why the run has used up its events, as far as the caller can tell.
    virtual EndReason causeOfTooManyEvents() const { return EndReason::TooManyEvents; }
    /// Sets the reason, and any failure.
    virtual void explainHalt(RunEnd & /*end*/) const {}
};

/// Empty for the client that the scenario describes.
using CallerMaker = std::function<std::unique_ptr<Caller>(const CallerContext &)>;

} // namespace qs
