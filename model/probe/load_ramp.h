#pragma once

#include "ramp_step.h"

#include <set>

namespace qs {

enum class RampEnd : std::uint8_t {
    None,
    NothingSucceeds,
    MaxLimitReached,
    ThroughputLevelledOff,
    Refused,
    Unanswered,
    OutOfTime,
    OutOfRequests,
    OutOfQuota,
    Interrupted,
};

/// Decides what a probe sends and when, until the server is measured. Like the scheduler it does no
/// I/O and reads no clock. It leaves some of the probe's time and requests for the trial.
///
/// A slow start, or a temporary slowdown, looks just like an effect of the load. So it ends by
/// repeating its first step, and at a knee also its last.
class LoadRamp
{
public:
    /// The log outlives it.
    LoadRamp(const ProbeBounds &bounds, ProbeLog &log);

    /// Whether to send a request now. If so, it is the last of the log.
    bool take(Time now);
    void receive(Time now, std::size_t request, const HttpAnswer &answer);
    /// Ends the step if it is through. Returns the requests that it has given up.
    std::vector<std::size_t> advance(Time now);
    /// Gives up all that are in flight.
    std::vector<std::size_t> stop(Time now, RampEnd reason);
    Time nextWake(Time now) const;

    /// `None` while it goes on.
    RampEnd end() const { return m_inFlight.empty() ? m_end : RampEnd::None; }
    int limit() const { return m_step.limit; }
    const std::vector<ProbeStep> &steps() const { return m_steps; }
    /// The steps that were taken a second time, as they went then.
    const std::vector<ProbeStep> &repeats() const { return m_repeats; }
    /// If the server was slower at first: when the steps began again.
    std::optional<Time> warmUp() const { return m_warmUp; }

private:
    using Role = RampStep::Role;

    void beginStep(Time now, int limit, Role role = Role::Rising);
    bool hasEnough(Time now) const;
    void endStep(Time now);
    void riseOrEnd(Time now);
    void repeatOrEnd(Time now);
    RampEnd reasonToStop(Time now) const;
    RampEnd lackOfMeans(Time now, int limit) const;
    int nextLimit(Time now) const;
    int stepsFrom(int limit) const;
    Time restAfterFailure() const;
    void noteFailure(Time now, const SentRequest &request);
    void giveUp(Time now, std::size_t request, Status status);

    /// Those in flight that are not overdue. A step waits only for these.
    int awaited(Time now) const;
    Time patience() const;
    Time opensAt() const;
    Time nextTurnAt() const;
    int requestsLeft() const;
    /// It then gets one round at each limit.
    bool isSlow() const;
    int sentInStep() const { return static_cast<int>(m_log.requests.size() - m_step.first); }
    Time lastSend() const { return m_bounds.maxTime * 11 / 20; }
    Time deadline() const { return m_bounds.maxTime * (m_successes > 0 ? 14 : 18) / 20; }

    ProbeBounds m_bounds;
    ProbeLog &m_log;
    std::vector<ProbeStep> m_steps;
    std::vector<ProbeStep> m_repeats;
    std::vector<std::size_t> m_inFlight; ///< Oldest first.
    std::multiset<Time> m_restingUntil;  ///< For each slot whose request has just failed.
    RampStep m_step;
    int m_successes = 0;
    int m_successesInARow = 0;
    int m_failuresInARow = 0;
    TimeSums m_earlyTimes; ///< Of the first two steps, without the first request.
    Time m_quickest = kNever;
    Time m_lastSuccess{};
    Time m_lastServedStart{};
    Time m_longestRefusing{}; ///< Between two successes, with only failures between them.
    Time m_quietUntil{};
    bool m_isRefusing = false;
    std::optional<Time> m_warmUp;
    RampEnd m_reason = RampEnd::None; ///< Why the load stopped rising.
    RampEnd m_end = RampEnd::None;
};

} // namespace qs
