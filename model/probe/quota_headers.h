#pragma once

#include "http_headers.h"
#include "timebase.h"

#include <QDateTime>

#include <vector>

namespace qs {

/// What one answer says of one quota.
struct QuotaReading
{
    int limit = 0;
    std::optional<int> remaining = {};
    std::optional<Time> window = {};
    std::optional<Time> resetIn = {};
    bool resetIsAMoment = false; ///< Which is rounded to a whole second of the server's clock.
};

/// From `RateLimit` and `RateLimit-Policy` in each of their drafts, and from `RateLimit-Limit`,
/// `X-RateLimit-Limit` and their like.
std::vector<QuotaReading> readQuotas(const HttpHeaders &headers, const QDateTime &now);

} // namespace qs
