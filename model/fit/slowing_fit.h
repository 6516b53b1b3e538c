#pragma once

#include "evidence.h"

namespace qs {

/// Above this relative error, the verdict calls a fit rough.
inline constexpr double kRoughMisfit = 0.1;

struct SlowingFit
{
    /// If false, the model assumes no slowdown.
    bool isKnown = false;
    Slowing slowing;
    /// A load within the measured range at which other servers that fit about as well differ from
    /// this one by more than 15%; or 0.
    int doubtfulLoad = 0;
    /// The largest significant relative error at any measured load.
    double misfit = 0;
};

/// The simplest load model that explains the samples, if they are enough to tell.
SlowingFit fitSlowing(const Evidence &evidence, bool hasExactTimes);

} // namespace qs
