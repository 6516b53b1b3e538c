#pragma once

#include "ledger.h"
#include "roster.h"

#include <QIODevice>

namespace qs {

/// HAR 1.2, with one page, and an entry for each attempt. What it waited in the client is
/// `blocked`.
/// An attempt that is still in flight lasts until `end`.
void writeHar(QIODevice &device, const Ledger &ledger, const Roster &roster, Time end);

} // namespace qs
