#pragma once

#include "scenario.h"

#include <QStringList>

namespace qs {

/// Stores in the scenario of a watch that has ended what its figures do not show: `doubts`, and any
/// timed commands that came too late to meet a request. `doubtsAbout` gives them back.
void noteDoubtsOfWatch(Scenario &scenario, QStringList doubts, Time end);

} // namespace qs
