#pragma once

#include "format.h"
#include "scenario.h"
#include "summary.h"

namespace qs {

/// `8 ok, 2 failed`
QString outcomesText(const Summary &summary);
/// Why a run that is not complete has ended; empty for one that is.
QString endReasonText(EndReason reason);
/// `line 7: TypeError: ...`
QString failureText(const ProgramFailure &failure);
/// For a run that has hit a bound. Of a program that failed, it names the file and the line.
QString boundText(const RunEnd &end, const Scenario &scenario);
/// The run in a sentence or two.
QString summarySentence(const Summary &summary);
/// The whole summary, as rows of a label and a value.
QList<std::pair<QString, QString>> summaryRows(const Summary &summary);
/// The main figures of several runs: in each row a label, and then a value for each run.
QList<QStringList> summariesSideBySide(const std::vector<Summary> &summaries);

} // namespace qs
