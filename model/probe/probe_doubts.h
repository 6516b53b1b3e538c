#pragma once

#include "probe_report.h"

namespace qs {

/// If a repeated step differs significantly, something other than the probe affects the server.
QStringList doubtsAboutSpeed(const LoadRamp &ramp);
/// The report has its steps and its prediction.
QStringList doubtsAboutAdvice(const ProbeReport &report, const ProbedServer &server,
                              const ProbeLog &log, const RequestPlan &plan);
/// The report has its trial, if the last of `trials` was of the advice.
QStringList doubtsAboutTrials(const ProbeReport &report, const std::vector<AdviceTrial> &trials);

} // namespace qs
