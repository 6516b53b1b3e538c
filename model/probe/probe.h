#pragma once

#include "probe_report.h"
#include "progress.h"

#include <functional>

namespace qs {

/// All are called on the probe's thread.
struct ProbeWatcher
{
    /// After each step that is listed, with the limit of the next. After a warm-up the list begins
    /// again.
    std::function<void(const std::vector<ProbeStep> &, int nextLimit)> stepEnded = {};
    /// With what is about to be tried.
    std::function<void(const ClientSettings &)> trialBegan = {};
    /// Asked several times a second, with the share of the time that is used. False ends the probe.
    Progress progress = {};
};

/// Measures a real server, advises a client for it, and tries that. It runs an event loop of its
/// own on the calling thread.
ProbeReport runProbe(const ProbeOrder &order, const ProbeWatcher &watcher);

} // namespace qs
