#pragma once

#include "timed_requests.h"

namespace qs {

struct LoadModelFit
{
    /// If false, the model assumes no slowdown.
    bool isKnown = false;
    LoadModel model;
    /// The loads that were measured, in rising order.
    std::vector<LoadPoint> points;

    /// The middle of a wide gap between two measured loads, over which the server slows; or 0.
    int unseenLoad() const;
};

/// The measured curve; or the simplest named model, if that predicts loads that are held out from
/// it as well as the curve does.
LoadModelFit fitLoadModel(const TimedRequests &requests, bool hasExactTimes);

} // namespace qs
