#pragma once

#include <QString>

// Made from the table of subcommands when the program is built, so they never fall behind it.

namespace qs {

/// In roff.
QString manualPage(const QString &version);

QString bashCompletion();
QString zshCompletion();
QString fishCompletion();

} // namespace qs
