#pragma once

#include "load_profile.h"

namespace qs {

/// The most workers that `likelihoodOfJumbledLine` can tell apart.
inline constexpr int kMaxJumbledWorkers = 24;

/// The logarithm of how likely the first requests are with so many workers, over all the orders in
/// which they may have reached the line.
///
/// Requests that leave together overtake each other on the way. Held to the order in which they
/// left, a fit can explain that only by more workers than there are.
double likelihoodOfJumbledLine(const LoadProfile &profile, int workers);

} // namespace qs
