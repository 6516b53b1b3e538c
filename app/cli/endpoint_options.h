#pragma once

#include "request_plan.h"
#include "subcommand.h"

namespace qs {

/// Those that every subcommand has which sends to someone's server. Each has its own `--method`.
QList<Option> endpointOptions();
/// Sets what those options and `--method` say, and checks only the form of the headers.
void readEndpoint(const QCommandLineParser &arguments, const QString &url, Endpoint &endpoint);

/// For `probe` and `run --against`: `endpointOptions`, the method and the body.
QList<Option> requestOptions();
/// `url` is unset if `--curl` is to give it. Throws an `InputError`.
RequestPlan requestPlanOf(const QCommandLineParser &arguments, const std::optional<QString> &url);
/// The files that those options name.
QStringList inputsOfRequests(const QCommandLineParser &arguments, const RequestPlan &plan);

} // namespace qs
