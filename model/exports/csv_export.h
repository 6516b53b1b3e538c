#pragma once

#include "ledger.h"
#include "roster.h"

#include <QIODevice>

namespace qs {

/// Users' text as one cell, in which a spreadsheet will find no formula.
std::string csvText(std::string text);

void writeJobsCsv(QIODevice &device, const Ledger &ledger, const Roster &roster);
void writeAttemptsCsv(QIODevice &device, const Ledger &ledger, const Roster &roster);

} // namespace qs
