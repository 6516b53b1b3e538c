#pragma once

#include "measurement.h"
#include "settings.h"

#include <span>

namespace qs {

/// A rule that tells which requests the server refused.
struct RefusalRule
{
    int maxInFlight = kUnlimited; ///< Including those in its queue.
    RateSettings rate;
    double answerMs = 0; ///< How long a refusal takes, which is the network round trip.
    /// All refusals came before any request had ended. A concurrency limit and a token bucket's
    /// burst size then look the same.
    bool isFromOneBurst = false;
};

/// Nothing if there were no refusals, or if they do not follow from the load.
std::optional<RefusalRule> fitRefusals(std::span<const Measurement> measurements);

} // namespace qs
