#pragma once

#include "measurement.h"
#include "settings.h"

#include <map>
#include <span>

namespace qs {

/// Which requests the server refuses, whatever it then answers.
struct RefusalRule
{
    int maxInFlight = kUnlimited; ///< Including those in its queue.
    RateSettings rate = {};
    /// The failures that are refusals, each with the chance that it also comes without load.
    std::map<Status, double> statuses = {};
    bool isRatePublished = false;
    Time roundTrip{}; ///< How long the quicker refusals take.
    /// No request ended while they came, so a concurrency limit and a burst size look the same.
    bool isAmbiguous = false;
    /// Many requests beyond the limit were accepted, or many within it refused.
    bool isRough = false;

    bool isOn() const { return maxInFlight != kUnlimited || rate.isOn(); }
    bool explains(Status failure) const { return statuses.contains(failure); }
};

/// It is off if no failures follow from the load.
RefusalRule fitRefusals(std::span<const Measurement> measurements);

} // namespace qs
