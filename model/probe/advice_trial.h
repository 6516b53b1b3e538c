#pragma once

#include "advice.h"

namespace qs {

/// What came of trying a client on the real server.
struct AdviceTrial
{
    ClientSettings client;
    Prediction predicted;
    Summary measured;

    Time time() const;
    bool failedMoreThanPredicted() const;
    /// No job was lost, and the time and the failures are as predicted.
    bool holds() const;
};

/// What a trial has to spend.
struct TrialMeans
{
    Time time{};
    std::int64_t requests = 0;
};

/// How many of the scenario's jobs a trial should send; 0 if too few could be to show anything.
int jobsForTrial(const Scenario &scenario, const TrialMeans &means);

/// `Tried on the server with 200 requests: all succeeded in 2.6 s (predicted: 2.5 s).`
QString describeTrial(const AdviceTrial &trial);
/// Of one that does not hold.
QString doubtAboutTrial(const AdviceTrial &trial);

} // namespace qs
