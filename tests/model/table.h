#pragma once

#include "runs.h"

// The rows of the table tests stand in tables/*.txt, whose README gives the form.

namespace qs::test {

struct TableRow
{
    QString name;
    QString given;
    QStringList expected; ///< One for each line.
};

QByteArray readSourceFile(const QString &path);
std::vector<TableRow> readTable(const char *name);

/// Makes the tables the data of a test, with the columns `given` and `expected`.
void addTableRows(std::initializer_list<const char *> names);

/// The figures of `run` that are not as `expected`, in words; empty if all are.
QString differences(const FinishedRun &run, const QStringList &expected);

} // namespace qs::test
