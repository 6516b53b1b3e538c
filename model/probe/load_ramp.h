#pragma once

#include "measurement.h"
#include "status.h"

#include <optional>

namespace qs {

struct ProbeBounds
{
    int maxLimit = 32;
    int maxRequests = 5000;
    Time maxTime = std::chrono::seconds(30);

    /// How long one request may go unanswered.
    Time requestTimeout() const { return maxTime / 3; }
};

/// Fewer refusals are not enough to fit a concurrency limit or a rate limit.
inline constexpr int kMinRefusals = 3;

/// What the server did at one concurrency.
struct ProbeStep
{
    int limit = 0;
    int requests = 0;
    int errors = 0;       ///< Refusals too.
    double perSecond = 0; ///< Of those that succeeded, as are the times.
    double p50Ms = 0;
    double p95Ms = 0;
    double uncertainty = 0; ///< The standard error of `perSecond`, as a share of it.
    std::size_t firstRequest = 0;
};

enum class RampEnd : std::uint8_t {
    None,
    NothingSucceeds,
    MaxLimitReached,
    ThroughputLevelledOff, ///< Throughput has levelled off.
    Refused,
    Errors,
    OutOfTime,
    OutOfRequests,
    Interrupted,
};

/// Decides what a probe sends and when. Like the scheduler it does no I/O and reads no clock.
///
/// Each step keeps `limit` requests in flight until it knows how long they take, and then lets them
/// all end before the next begins. A temporary slowdown looks just like a knee, so before it stops
/// at one it repeats the first and the last step.
class LoadRamp
{
public:
    explicit LoadRamp(const ProbeBounds &bounds);

    /// The number of a request to send now, if one is due.
    std::optional<std::size_t> take(Time now);
    void receive(Time now, std::size_t request, Status status, std::optional<Time> retryAfter = {});
    /// Times out what is overdue, and ends the step if it is through. Returns the requests that it
    /// has given up.
    std::vector<std::size_t> advance(Time now);
    void interrupt(Time now);
    /// One has been sent that `take` did not give, and counts toward the bound.
    void spendRequest() { --m_bounds.maxRequests; }
    bool hasRequestsLeft() const { return std::ssize(m_statuses) < m_bounds.maxRequests; }
    Time nextWake(Time now) const;

    RampEnd end() const { return m_end; }
    /// Whether any request got no answer in its time.
    bool hasTimedOut() const;
    int limit() const { return m_limit; }
    const std::vector<ProbeStep> &steps() const { return m_steps; }
    /// The steps that were taken a second time, as they went then.
    const std::vector<ProbeStep> &repeats() const { return m_repeats; }
    const Measurement &measurement() const { return m_measurement; }
    /// For each request of the measurement.
    const std::vector<Status> &statuses() const { return m_statuses; }
    /// The longest wait that the server has asked for.
    std::optional<Time> retryAfter() const { return m_retryAfter; }

private:
    /// The step under way.
    struct CurrentStep
    {
        std::size_t first = 0;
        Time began{};
        Time timeShare{};
        int requestShare = 0;
        int refusals = 0;
        int failures = 0;
        Time firstRefusal = kNever;
        bool isDraining = false;
        bool isRepeat = false;
        // Of those that succeeded after the first round, which meets an empty server.
        int timed = 0;
        double sumMs = 0;
        double sumOfSquares = 0;

        double uncertainty() const;
    };

    void beginStep(Time now, int limit);
    void endStep(Time now);
    void endRepeat(Time now);
    void repeatOrEnd(Time now);
    bool hasEnough(Time now) const;
    void noteRefusal(Time now);
    ProbeStep summariseStep(Time now) const;
    RampEnd reasonToStop(Time now) const;
    bool hasTimeForAStep(Time now) const;
    bool hasRequestsFor(int limit) const;
    int nextLimit(Time now) const;
    int sentInStep() const { return static_cast<int>(m_statuses.size() - m_step.first); }
    Time lastSend() const { return m_bounds.maxTime * 4 / 5; }
    Time deadlineOf(std::size_t request) const;

    ProbeBounds m_bounds;
    Measurement m_measurement;
    std::vector<Status> m_statuses;
    std::vector<ProbeStep> m_steps;
    std::vector<ProbeStep> m_repeats;
    std::vector<std::size_t> m_inFlight; ///< Oldest first.
    CurrentStep m_step;
    int m_limit = 0;
    int m_successes = 0;
    Time m_quietUntil{};
    std::optional<Time> m_retryAfter;
    RampEnd m_end = RampEnd::None;
};

} // namespace qs
