#pragma once

#include "json.h"

// What the field tables say, for editors and for readers.

namespace qs::test {

/// The content of docs/scenario.schema.json.
Json scenarioSchema();

/// `page`, with a new table after each `<!-- table: NAME -->`. NAME is `jobs`, `commands`, `top`
/// or a section such as `client.retry`.
QString withFreshTables(const QString &page);

/// Every NAME that has a table.
QStringList tableNames();

} // namespace qs::test
