#pragma once

#include "json.h"
#include "simulate.h"
#include "summary.h"
#include "trace.h"

namespace qs::test {

/// A scenario in shorthand. Each word is `PATH=VALUE`, as for `--set`; or `@100:cancel`, which
/// adds a command at 100 ms; or `.job=2`, which sets a field of the last command.
Json scenarioJsonOf(const QString &words);
Scenario scenarioOf(const QString &words);

/// The message of the `InputError` that `work` throws; empty if it throws none.
QString refusalOf(const std::function<void()> &work);

/// A run that has ended, with all that it recorded.
struct FinishedRun
{
    explicit FinishedRun(const Scenario &scenario, decltype(simulate) &drive = simulate);

    Summary summary() const;
    QByteArray jobsCsv() const;
    QByteArray attemptsCsv() const;
    std::vector<Event> eventsBefore(Time moment = kNever) const;

    Trace trace;
    RunEnd end;

protected:
    /// For a run that the derived class goes on to make.
    explicit FinishedRun(std::shared_ptr<const Scenario> scenario) : trace(std::move(scenario)) {}
};

} // namespace qs::test
