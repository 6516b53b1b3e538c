#pragma once

#include <QString>

#include <functional>

namespace qs::test {

/// Every job of a random scenario arrives, and each of its commands runs, well before this.
inline constexpr int kQuietMs = 5000;

/// Checks `property` on small random scenarios with commands, given in the shorthand of
/// `scenarioOf`. The seed is fixed unless RC_PARAMS is set. A failure is shrunk, and printed.
bool holdsForAnyScenario(const std::function<void(const QString &words)> &property);

// These draw from RapidCheck, so only a property may call them.
int pickBetween(int low, int high);
/// One command at `atMs`, for a scenario that has `jobs` jobs by then.
QString pickCommand(int atMs, int jobs);

} // namespace qs::test
