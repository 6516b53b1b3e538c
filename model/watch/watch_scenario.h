#pragma once

#include "scenario.h"

#include <QStringList>

namespace qs {

/// The classic demo's server: 0 to 5000 ms, 20% errors, and no jobs.
Scenario defaultServeScenario();
/// What a watch uses of `settings`: the servers, the timed commands to them, and the seed.
Scenario scenarioOfWatch(const Scenario &settings);
/// Stores in the scenario of a watch that has ended what its figures do not show: `doubts`, and any
/// timed commands that came too late to meet a request. `doubtsAbout` gives them back.
void noteDoubtsOfWatch(Scenario &scenario, QStringList doubts, Time end);

} // namespace qs
