#pragma once

#include "property.h"

namespace qs::test {

/// Every job of a random scenario arrives, and each of its commands runs, well before this.
inline constexpr int kQuietMs = 5000;

/// Checks `property` on small random scenarios with commands, given in the shorthand of
/// `scenarioOf`.
bool holdsForAnyScenario(const std::function<void(const QString &words)> &property);

/// One command at `atMs`, for a scenario that has `jobs` jobs by then. Only for a property.
QString pickCommand(int atMs, int jobs);

} // namespace qs::test
