#pragma once

#include "load_model_fit.h"
#include "refusal_fit.h"
#include "scenario.h"

namespace qs {

/// By what share a scenario's run time may miss the measured one, for it to be called fitted.
inline constexpr double kReplayTolerance = 0.1;

/// Whether a simulation has as many failures as were measured, but for chance.
bool failuresMatch(double simulated, double measured);

/// What measurements show of a server under load.
struct ServerFit
{
    LoadModelFit load;
    RefusalRule refusals;
    /// For each request of the first measurement, its service time on an idle server.
    /// It means nothing for one that was refused.
    std::vector<double> workMs;

    bool isKnown() const { return load.isKnown || refusals.isOn(); }
    /// The lowest load for which the model holds.
    int leastLoad() const;
    /// Sets the server and the round trip. The jobs' work is left to the caller.
    void applyTo(Scenario &scenario) const;

    /// How long a request that is served takes, for a client that keeps `limit` in flight.
    double delayMs(double limit, double meanWorkMs) const;
    /// Requests that are then served in a second, in the long run.
    double throughput(double limit, double meanWorkMs) const;
    /// The lowest limit up to `most` that gives that share of the highest throughput.
    int knee(int most, double meanWorkMs, double share = 0.96) const;
};

/// There is at least one measurement. A load counts once `leastAtALoad` requests have met it.
ServerFit fitServer(std::span<const Measurement> measurements, const RefusalRule &refusals,
                    int leastAtALoad);

/// Calls the scenario's server fitted, as it is now.
void markAsFitted(Scenario &scenario);

} // namespace qs
