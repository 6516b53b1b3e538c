#pragma once

#include "run_end.h"
#include "timeline.h"
#include "trace.h"

#include <QStringList>

#include <atomic>

namespace qs {

struct TrialSettings
{
    GradedTask task;
    QStringList command;
    /// How long the command may have nothing open. It has twice this for its first request.
    Time patience = std::chrono::seconds(10);
    const std::atomic<bool> *interrupt = nullptr;
    /// Is told, many times a second, how many requests have come.
    std::function<void(int)> onProgress = {};
};

struct TrialResult
{
    Timeline timeline;
    Trace trace;
    RunEnd end;
};

/// Runs the command against a server of its own, and then ends whatever the command has left
/// running. Throws an `InputError` if it cannot be started.
TrialResult runTrial(const TrialSettings &settings);

} // namespace qs
