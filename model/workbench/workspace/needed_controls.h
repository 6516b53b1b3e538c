#pragma once

#include "control_groups.h"
#include "scenario.h"

namespace qs {

/// The settings of a scenario that the first screen has no control for. Of the jobs it keeps the
/// first two groups, which is enough to tell one from many.
Scenario advancedSettingsOf(const Scenario &scenario);

/// The controls without which something that shapes this scenario's run would be hidden.
ControlGroups controlsNeededBy(const Scenario &scenario);

} // namespace qs
