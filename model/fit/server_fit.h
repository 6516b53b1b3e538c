#pragma once

#include "load_model_fit.h"
#include "refusal_fit.h"
#include "scenario.h"

namespace qs {

/// What measurements show of a server under load.
struct ServerFit
{
    Measured measured;
    LoadModelFit load;
    std::optional<RefusalRule> refusals;
    bool hasUnexplainedRefusals = false; ///< More than a few.
    /// For each request of the first measurement, its service time on an idle server.
    /// It means nothing for one that was refused.
    std::vector<double> workMs;

    /// Sets the server, the round trip and what was measured. The jobs' work is left to the caller.
    void applyTo(Scenario &scenario) const;
    /// Requests served in a second, in the long run, for a client that keeps `limit` in flight.
    double throughput(double limit, double meanWorkMs) const;
    /// How long one that is served then takes.
    double delayMs(double limit, double meanWorkMs) const;
};

/// The simplest server that explains all the measurements, of which there is at least one.
ServerFit fitServer(std::span<const Measurement> measurements);

} // namespace qs
