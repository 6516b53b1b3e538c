#pragma once

#include "sample_set.h"

namespace qs {

/// Above this relative error, the verdict calls a fit rough.
inline constexpr double kRoughFitError = 0.1;

struct LoadModelFit
{
    /// If false, the model assumes no slowdown.
    bool isKnown = false;
    LoadModel model;
    /// A load within the measured range at which other servers that fit about as well differ from
    /// this one by more than 15%; or 0.
    int mostUncertainLoad = 0;
    /// The largest significant relative error at any measured load.
    double worstError = 0;
};

/// The simplest load model that explains the samples, if they are enough to tell.
LoadModelFit fitLoadModel(const SampleSet &samples, bool hasExactTimes);

} // namespace qs
