#pragma once

#include "destination.h"
#include "subcommand.h"

namespace qs {

/// Those of `upload` that say how files are sent.
QList<Option> sendingOptions();

// Each throws an `InputError`.
QStringList urlAndPathsOf(const QCommandLineParser &arguments);
/// A scenario without jobs, whose client the options have set.
Scenario uploadSettingsOf(const QCommandLineParser &arguments, const QString &url);
Destination destinationOf(const QCommandLineParser &arguments, const QString &url,
                          const PartSettings &parts);

} // namespace qs
