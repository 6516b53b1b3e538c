#pragma once

#include "json.h"
#include "scenario.h"

#include <QIODevice>

namespace qs {

/// Only the fields that differ from their defaults.
Json scenarioToJson(const Scenario &scenario);

/// The same as a file, with one line for each group and each command.
void writeScenario(QIODevice &device, const Scenario &scenario);
void saveScenario(const QString &path, const Scenario &scenario);

} // namespace qs
