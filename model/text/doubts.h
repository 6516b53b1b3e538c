#pragma once

#include "scenario.h"

#include <QStringList>

namespace qs {

/// What the measurements behind a scenario leave open: those that it stores, and one more if it has
/// been given more jobs than its probe sent.
QStringList doubtsAbout(const Scenario &scenario);
/// For a job that is longer or larger than the probe was.
QString doubtAboutSize(const Measured &measured);

} // namespace qs
