#pragma once

#include "advice_trial.h"
#include "probed_server.h"
#include "request_plan.h"

namespace qs {

/// What a probe sends, and where. It may hold secrets, so it is never saved.
struct ProbeOrder
{
    RequestPlan requests;
    ProbeBounds bounds;
    int jobs = 200; ///< That the advice is for.
};

/// What a probe has found.
struct ProbeReport
{
    std::vector<ProbeStep> steps;
    RampEnd end = RampEnd::None;
    std::int64_t requestsSent = 0;
    HttpVersion version = HttpVersion::Unknown;

    /// Unset if nothing has succeeded. Its scenario's client is the advice.
    std::optional<ProbedServer> server = {};
    Prediction prediction = {};            ///< For all the jobs.
    std::optional<AdviceTrial> trial = {}; ///< Of the advice.

    QString finding = {};   ///< What the server does, or why nothing succeeded.
    QString quotation = {}; ///< The server's own words. They are shown, but never saved.
    QString pace = {};      ///< The advice on the limit and the rate.
    QString recovery = {};  ///< The advice on the timeout and the retries.
    QString proof = {};     ///< What the trial gave, and what all the jobs should take.
    QString basis = {};     ///< What was measured.
    QStringList doubts = {};

    /// All of it, a paragraph for each line.
    QStringList paragraphs() const;
    QString verdict() const { return paragraphs().join(u' '); }
};

/// Unless the user says otherwise, no record that changes data goes twice, if there are enough.
int usualMaxRequests(const RequestPlan &plan);
/// What will be sent, and at most how much of it.
QString announceProbe(const ProbeOrder &order);
QString describeProbeStep(const ProbeStep &step);
/// `The server answered 422: id is required.` Empty if the answer gave no message.
QString quotationOf(const HttpAnswer &error);

/// Fits a server to the log, and advises a client for it. Unset if nothing has succeeded.
std::optional<ProbedServer> adviseOn(const ProbeLog &log, const LoadRamp &ramp,
                                     const ProbeOrder &order, bool wasTrialRefused = false);

/// `trials` are in the order in which they were made.
ProbeReport reportOn(const ProbeLog &log, const LoadRamp &ramp, const ProbeOrder &order,
                     std::optional<ProbedServer> server, const std::vector<AdviceTrial> &trials);

} // namespace qs
