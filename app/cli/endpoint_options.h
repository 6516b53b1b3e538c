#pragma once

#include "endpoint.h"
#include "subcommand.h"

namespace qs {

/// Those that every subcommand has which sends to someone's server. Each has its own `--method`.
QList<Option> endpointOptions();
/// Sets what those options and `--method` say, and checks only the form of the headers.
void readEndpoint(const QCommandLineParser &arguments, const QString &url, Endpoint &endpoint);

} // namespace qs
