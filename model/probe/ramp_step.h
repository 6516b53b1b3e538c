#pragma once

#include "probe_log.h"

#include <span>

namespace qs {

/// What the server did at one concurrency.
struct ProbeStep
{
    int limit = 0;
    int requests = 0;
    int errors = 0;       ///< Refusals too.
    double perSecond = 0; ///< Of those that succeeded, as are the times.
    double meanMs = 0;
    double p50Ms = 0;
    double p95Ms = 0;
    double uncertainty = 0; ///< The standard error of `perSecond`, as a share of it.
    std::size_t firstRequest = 0;
    bool hasDrifted = false; ///< Its speed changed significantly while it lasted.
    bool wasSteady = true;   ///< Every slot was in use all the time.
};

/// The count, the mean and the spread of some times.
struct TimeSums
{
    int count = 0;
    double sumMs = 0;
    double sumOfSquares = 0;

    void add(double ms) { *this = {count + 1, sumMs + ms, sumOfSquares + ms * ms}; }
    double meanMs() const { return sumMs / std::max(count, 1); }
    /// The standard error of the mean, as a share of it.
    double uncertainty() const;
};

/// The step that is under way. It keeps `limit` requests in flight until it knows how long they
/// take. Its first round opens the connections and meets an empty server, so only what starts after
/// that is timed.
struct RampStep
{
    enum class Role : std::uint8_t {
        Rising,
        Repeat,
        Hold, ///< Stays where the server refuses requests, to see by which rule.
    };

    int limit = 1;
    Role role = Role::Rising;
    std::size_t first = 0; ///< In the log.
    Time began{};
    Time timeShare{};
    Time warmAt = kNever;
    TimeSums timed = {};
    int failures = 0;
    double msLost = 0; ///< By the slots of failed requests, once the step is warm.
    bool isDraining = false;
    bool hasWaited = false;
    bool wasTurnedAway = false; ///< With a wait for the whole probe.

    bool isSure(Time now) const;
    /// Marks which of its requests are timed, and sums them up.
    ProbeStep finish(Time now, std::span<SentRequest> requests) const;
};

/// 1, 2, 3, 4, 6, 8, 12, 16, ...
int limitAfter(int limit);

/// Whether the last step is well past the knee.
bool hasLevelledOff(const std::vector<ProbeStep> &steps);
/// Whether significantly more of the last step's requests failed than of those before.
bool haveFailuresRisen(const std::vector<ProbeStep> &steps);
/// The logarithm of how much quicker a step was when it was repeated; 0 if chance explains that.
double changeOfSpeed(const ProbeStep &first, const ProbeStep &again);

} // namespace qs
