#pragma once

#include "server_fit.h"

#include <QStringList>

namespace qs {

/// Of a server that was fitted: `It works on about 4 at once, and queues the rest.`
QString describeServer(const ServerFit &fit, const Measured &measured);
/// What the fit itself leaves open, as sentences.
QStringList doubtsAboutFit(const ServerFit &fit);

} // namespace qs
