#pragma once

#include "endpoint.h"
#include "http_answer.h"
#include "load_ramp.h"
#include "progress.h"
#include "server_fit.h"

#include <functional>

namespace qs {

/// What a probe sends, and where. It may hold secrets, so it is never saved.
struct ProbeOrder
{
    Endpoint endpoint{.method = "GET"};
    std::int64_t bodyBytes = 0;
    ProbeBounds bounds;
    int jobs = 200; ///< Of the scenario that it ends with.
};

/// What went over the wire, beside what the steps count.
struct ProbeTraffic
{
    std::int64_t requestsSent = 0;
    /// Of those, the ones that went again because the connection had closed without an answer.
    std::int64_t resent = 0;
    HttpAnswer lastError = {}; ///< Of those that came with a message.
    HttpVersion version = HttpVersion::Unknown;
};

/// What a probe has found, so far or in the end.
struct ProbeReport
{
    std::vector<ProbeStep> steps;
    RampEnd end = RampEnd::None;
    /// Unset if nothing has succeeded.
    std::optional<Scenario> scenario;
    ServerFit fit;
    double meanWorkMs = 0;
    /// By what share the fitted server is too fast or too slow, at the step where that is most.
    double worstError = 0;
    QString finding; ///< What the server does, or why nothing succeeded.
    QString basis;   ///< What that rests on, and what is not known.
    ProbeTraffic traffic;
    /// `The server answered 422: id is required.` It is shown, but never saved.
    QString quotation;

    QString verdict() const;
};

/// Throws an `InputError`, which never quotes the URL or a header's value.
void checkProbeOrder(const ProbeOrder &order);
/// What will be sent, and at most how much of it.
QString announceProbe(const ProbeOrder &order);

QString describeProbeStep(const ProbeStep &step);
/// Fits a server to what `ramp` has seen.
ProbeReport reportOnRamp(const LoadRamp &ramp, const ProbeOrder &order,
                         const ProbeTraffic &traffic = {});

struct ProbeWatcher
{
    /// Called after each step but the last, while nothing is in flight.
    std::function<void(const LoadRamp &)> stepEnded;
    /// Asked several times a second, with the share of the time that is used. False ends the probe.
    Progress progress;
};

/// Probes a real server, in an event loop of its own on the calling thread.
ProbeReport runProbe(const ProbeOrder &order, const ProbeWatcher &watcher);

} // namespace qs
