#include "import.h"

#include "captured_scenario.h"
#include "input_error.h"
#include "ledger.h"
#include "trace.h"

#include <QFileInfo>

namespace qs {

namespace {

constexpr double kShareOfFiles = 0.75;

Progress partOf(const Progress &progress, double from, double share)
{
    return [=](double fraction) { return !progress || progress(from + share * fraction); };
}

QString placeOfCapture(const QString &path)
{
    return path == u'-' ? Tr::tr("standard input") : path;
}

/// Each of several captures must be of use to the fit.
void checkComparable(const Capture &capture)
{
    if (capture.size() == 0)
        throw InputError(Tr::tr("has no requests, so it cannot be compared with another capture"));
    if (!capture.facts.hasStarts) {
        throw InputError(Tr::tr("has no start times, so its concurrency is unknown, and it cannot "
                                "be compared with another capture"));
    }
}

// Each attempt counts from the job's arrival, so that a wait for a slot is `blocked`.
Capture captureOfTrace(const Trace &trace)
{
    Ledger ledger;
    trace.replay(ledger);
    Capture capture;
    for (const AttemptRow &attempt : ledger.attempts()) {
        const JobRow &job = ledger.jobs()[indexOf(attempt.id.job)];
        if (attempt.end == kNever) {
            capture.skip(Tr::tr("Skipped as still in flight: %1."));
            continue;
        }
        const GroupOfJob entry = trace.roster().find(attempt.id.job);
        const int status = isHttp(attempt.status) ? code(attempt.status) : 0;
        const bool aborted = attempt.status == Status::Cancelled;
        capture.add(
            {.start = job.arrive,
             .service = attempt.end - attempt.start,
             .bytes = static_cast<double>(bodyBytes(entry, attempt.id.job, trace.scenario().seed)),
             .priority = entry.group->priority,
             .failed = !aborted && !isSuccess(attempt.status),
             .status = status,
             .blocked = attempt.start - job.arrive,
             .aborted = aborted,
             .retried = attempt.id.attempt < job.attempts},
            QString::fromStdString(entry.group->name), {});
    }
    if (capture.size() == 0)
        throw InputError(Tr::tr("No request has ended yet, so there is nothing to import."));
    return capture;
}

} // namespace

std::optional<Imported> importWorkloads(const QStringList &paths, Arrivals arrivals,
                                        const Progress &progress, std::optional<double> unitMs)
{
    try {
        std::vector<Capture> captures;
        const double share = kShareOfFiles / static_cast<double>(paths.size());
        for (const QString &path : paths) {
            within(placeOfCapture(path), [&] {
                const double from = share * static_cast<double>(captures.size());
                captures.push_back(readCapture(path, partOf(progress, from, share), unitMs));
                if (paths.size() > 1)
                    checkComparable(captures.back());
            });
        }
        Imported imported = within(placeOfCapture(paths.first()), [&] {
            return scenarioOfCaptures(std::move(captures), arrivals,
                                      partOf(progress, kShareOfFiles, 1 - kShareOfFiles));
        });
        if (paths.first() != u'-')
            imported.scenario.name = QFileInfo(paths.first()).completeBaseName().toStdString();
        return imported;
    } catch (const ImportCancelled &) {
        return std::nullopt;
    }
}

std::optional<Imported> importWorkload(const QString &path, const Progress &progress)
{
    return importWorkloads({path}, Arrivals::Auto, progress);
}

std::optional<Imported> importTrace(const Trace &trace, const Progress &progress)
{
    const ClientSettings &client = trace.scenario().client;
    // Only a client of our own has a limit; that of one which was watched must be worked out.
    const Arrivals arrivals = client.limit == kUnlimited ? Arrivals::Auto : Arrivals::Recorded;
    try {
        std::vector<Capture> captures;
        captures.push_back(captureOfTrace(trace));
        Imported imported = scenarioOfCaptures(std::move(captures), arrivals, progress, client);
        imported.scenario.name = trace.scenario().name;
        return imported;
    } catch (const ImportCancelled &) {
        return std::nullopt;
    }
}

} // namespace qs
