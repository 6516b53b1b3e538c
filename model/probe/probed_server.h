#pragma once

#include "advice.h"
#include "load_ramp.h"
#include "server_fit.h"

#include <QStringList>

namespace qs {

/// The model that a probe's log gives of its server.
struct ProbedServer
{
    /// With one group of jobs, and the default client.
    Scenario scenario;
    ServerFit fit;
    double meanWorkMs = 0;
    AdviceBounds bounds;
    /// By what share the scenario's reply times miss the measured ones, at the step where that is
    /// most.
    double worstError = 0;
    /// It reproduces the steps, and nothing has been seen that it leaves out.
    bool isSound = true;
    bool acceptsNoMore = false; ///< It has come to refuse every request.
    QString breakdown;          ///< Why, if that is no quota.
    QString finding;            ///< What the server does.
    QStringList doubts;
};

/// At least one request has succeeded.
ProbedServer modelServer(ProbeLog log, const std::vector<ProbeStep> &steps, const JobGroup &jobs);

} // namespace qs
