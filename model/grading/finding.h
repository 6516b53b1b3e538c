#pragma once

#include "timebase.h"

#include <QString>

#include <vector>

namespace qs {

/// What one check has found in a timeline.
struct Finding
{
    bool passed;
    QString detail = {};
    Time at{};             ///< When a fault shows.
    bool wasTested = true; ///< Otherwise the run gave it nothing to check.
};

/// Cut short, and safe to show.
QString quoteBytes(const QByteArray &bytes);

/// `job 3`, or `jobs 1, 2 and 5`; there must be at least one. A long list is cut short.
QString listJobs(const std::vector<int> &jobs);

} // namespace qs
