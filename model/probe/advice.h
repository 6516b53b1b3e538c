#pragma once

#include "simulate.h"
#include "summary.h"

#include <QString>

namespace qs {

/// What simulations of a scenario give, over several seeds if chance has a part in it.
struct Prediction
{
    Time mean{};
    Time shortest = kNever;
    Time longest{};
    double failedAttempts = 0;
    double jobsLost = 0;

    /// By what share that run time lies above the longest, or, if negative, below the shortest.
    double missOf(Time measured) const;
};

bool failsByChance(const ServerSettings &server);
Summary simulatedSummary(const Scenario &scenario, const RunBounds &bounds = {});
Prediction predict(Scenario scenario);
/// Of a scenario with one group.
Scenario withJobCount(Scenario scenario, int jobs);

/// What the advice must allow for, beyond the scenario's server.
struct AdviceBounds
{
    int mostAtOnce = 1; ///< Nothing above what was measured is advised.
    Time slowestReply{};
    std::optional<int> retriedStatus = {}; ///< One that passes, but is not usually retried.
    std::optional<Time> askedWait = {};    ///< The Retry-After of errors that come by chance.
    bool needsWideMargin = false;          ///< A trial just under the server's rate was refused.
};

/// The gentlest client with which all the scenario's jobs succeed about as soon as with any.
ClientSettings adviseClient(const Scenario &scenario, const AdviceBounds &bounds);

/// `Send 4 at once, and at most 300 per 5.1 s.`
QString describePace(const ClientSettings &advice);
/// `Time out after 10 s. Retry up to 17 times, ...`
QString describeRecovery(const ClientSettings &advice);

} // namespace qs
