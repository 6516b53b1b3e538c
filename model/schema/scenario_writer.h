#pragma once

#include "json.h"
#include "progress.h"
#include "variants.h"

#include <QIODevice>

namespace qs {

/// Only the fields that differ from their defaults.
Json scenarioToJson(const Scenario &scenario);

/// The same as a file, with one line for each group and each command.
void writeScenario(QIODevice &device, const Scenario &scenario);
/// False if `progress` has cancelled, which leaves the file as it was.
bool saveVariants(const QString &path, const Variants &variants, const Progress &progress = {});

} // namespace qs
