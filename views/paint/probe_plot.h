#pragma once

#include "canvas.h"

#include <vector>

namespace qs {

/// What a probe has measured at each concurrency, and what the fitted server would do.
struct ProbeCurves
{
    struct Step
    {
        double limit = 0;
        double perSecond = 0;
        double p50Ms = 0;
        double p95Ms = 0;
        bool hasErrors = false;
    };

    int maxLimit = 32;
    std::vector<Step> steps;
    // Each point is a limit and a value. Both are empty until there is a fit.
    QPolygonF fittedPerSecond;
    QPolygonF fittedDelayMs;
    int currentLimit = 0; ///< The concurrency that is being measured now, or 0.
};

/// Throughput and delay side by side, over their key.
void paintProbe(Canvas &canvas, const QRectF &area, const ProbeCurves &curves);

} // namespace qs
