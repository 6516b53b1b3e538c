#pragma once

#include "time_axis.h"
#include "trace.h"

namespace qs {

/// A refusal takes no time, so its bar is drawn wider than it is.
inline constexpr double kNarrowestFailure = 7;

struct SuddenFailure
{
    Time at;
    QRectF bar;
    bool isInjected = false;
};

/// Where rows are too thin for a label each, counts the failures that came in one burst.
void paintBurstLabels(Canvas &canvas, const TimeAxis &axis, const Trace &trace,
                      std::vector<SuddenFailure> failures);

} // namespace qs
