#include "limiter_checks.h"

#include "answer_plan.h"
#include "format.h"
#include "names.h"
#include "program_checks.h"

#include <QStringList>

#include <algorithm>
#include <set>

namespace qs {
namespace {

/// The start or the end of a request for one of the task's jobs.
struct Edge
{
    Time at;
    bool opens; ///< At one instant, ends come first.
    const Exchange *exchange;
};

std::vector<Edge> edgesOf(const Timeline &timeline)
{
    std::vector<Edge> edges;
    for (const Exchange &exchange : timeline.exchanges) {
        if (exchange.job == 0)
            continue;
        edges.push_back({exchange.start, true, &exchange});
        if (exchange.end != kNever)
            edges.push_back({std::max(exchange.end, exchange.start + Time(1)), false, &exchange});
    }
    std::ranges::stable_sort(edges, {},
                             [](const Edge &edge) { return std::pair(edge.at, edge.opens); });
    return edges;
}

QString describeEnding(const Timeline &timeline)
{
    const QString at = formatTime(timeline.end);
    switch (timeline.ending) {
    case Ending::Exited:
        return Tr::tr("the command exited with code %1").arg(timeline.exitCode);
    case Ending::Crashed:
    case Ending::Failed:
        return Tr::tr("the command crashed");
    case Ending::Hung:
        return timeline.exchanges.empty()
                   ? Tr::tr("the command sent nothing and did not end, so it was stopped")
                   : Tr::tr("the command hung, and was stopped at %1").arg(at);
    case Ending::Flooded:
        return Tr::tr("the command was stopped at %1, after %2 requests")
            .arg(at, formatCount(std::ssize(timeline.exchanges)));
    case Ending::Interrupted:
        break;
    }
    return Tr::tr("grading was interrupted at %1").arg(at);
}

Time timeRunning(const Timeline &timeline, Time from, Time to)
{
    Time running = to - from;
    for (const MachinePause &pause : timeline.pauses)
        running -= std::max(Time(), std::min(to, pause.to) - std::max(from, pause.from));
    return running;
}

} // namespace

Finding checkAllRequested(const GradedTask &task, const Timeline &timeline)
{
    if (timeline.program)
        return checkJobsOfProgram(task, timeline, *timeline.program);
    std::vector<bool> asked(task.jobs + 1);
    const Exchange *repeated = nullptr;
    const Exchange *abandoned = nullptr;
    const Exchange *unknown = nullptr;
    const auto noteFirst = [](const Exchange *&first, const Exchange &exchange, bool applies) {
        if (applies && first == nullptr)
            first = &exchange;
    };
    const bool wasStopped = timeline.ending > Ending::Crashed;
    for (const Exchange &exchange : timeline.exchanges) {
        const bool isJob = exchange.job != 0;
        noteFirst(unknown, exchange, !isJob);
        noteFirst(repeated, exchange, isJob && asked[exchange.job]);
        noteFirst(abandoned, exchange, isJob && !exchange.wasAnswered() && !wasStopped);
        asked[exchange.job] = true;
    }
    std::vector<int> missing;
    for (int job = 1; job <= task.jobs; ++job) {
        if (!asked[job])
            missing.push_back(job);
    }

    QStringList faults;
    if (!missing.empty())
        faults << Tr::tr("never requested: %1").arg(listJobs(missing));
    if (!missing.empty() && unknown != nullptr)
        faults << Tr::tr("%1 was requested, which is not a job").arg(quoteBytes(unknown->path));
    if (repeated != nullptr)
        faults << Tr::tr("job %1 was requested again at %2")
                      .arg(repeated->job)
                      .arg(formatTime(repeated->start));
    const auto isFailureOfRepeated = [&](const Exchange &earlier) {
        return earlier.job == repeated->job && earlier.end <= repeated->start
               && !isSuccess(earlier.status);
    };
    if (repeated != nullptr && std::ranges::any_of(timeline.exchanges, isFailureOfRepeated))
        faults << Tr::tr("this task allows no retries");
    if (abandoned != nullptr) {
        faults << Tr::tr("job %1 was given up at %2, before its answer")
                      .arg(abandoned->job)
                      .arg(formatTime(std::min(abandoned->end, timeline.end)));
    }
    if (faults.isEmpty() && !wasStopped)
        return {true, Tr::tr("each job was requested once, and %1").arg(describeEnding(timeline))};
    faults << describeEnding(timeline);
    return {false, faults.join(QLatin1String("; ")),
            repeated != nullptr    ? repeated->start
            : abandoned != nullptr ? std::min(abandoned->end, timeline.end)
                                   : timeline.end};
}

Finding checkLimitKept(const GradedTask &task, const Timeline &timeline)
{
    const std::vector<Edge> edges = edgesOf(timeline);
    std::multiset<int> open;
    std::int64_t peak = 0;
    QString fault;
    Time faultAt{};
    for (const Edge &edge : edges) {
        if (edge.opens)
            open.insert(edge.exchange->job);
        else
            open.erase(open.find(edge.exchange->job));
        peak = std::max<std::int64_t>(peak, std::ssize(open));
        faultAt = fault.isEmpty() ? edge.at : faultAt;
        if (peak > task.limit && fault.isEmpty())
            fault = Tr::tr("%1 were in flight at %2 (%3)")
                        .arg(formatCount(peak), formatTime(edge.at),
                             listJobs({open.begin(), open.end()}));
    }
    const QString most = Tr::tr("the peak was %1, with a limit of %2")
                             .arg(formatCount(peak), formatCount(task.limit));
    return {fault.isEmpty(), fault.isEmpty() ? most : Tr::tr("%1; %2").arg(fault, most), faultAt,
            !timeline.program || !fault.isEmpty() || (peak > 0 && task.jobs > task.limit)};
}

// A gap begins when a slot is free, and any request ends it. So a client that is slow to start
// many requests, but keeps at it, is never idle for long.
Finding checkSlotsBusy(const GradedTask &task, const Timeline &timeline)
{
    if (timeline.program)
        return checkSlotsOfProgram(task, timeline, *timeline.program);
    const std::vector<Edge> edges = edgesOf(timeline);
    std::set<int> asked;
    int open = 0;
    int openInGap = 0;
    const Edge *gapStart = nullptr;
    Time longest{};
    const auto endGap = [&](Time at) {
        if (gapStart != nullptr && at - gapStart->at > longest)
            longest = std::max(longest, timeRunning(timeline, gapStart->at, at));
        return longest > kIdleAllowance;
    };
    const auto failure = [&](Time at) {
        const Exchange &last = *gapStart->exchange;
        const QString cause =
            gapStart->opens
                ? Tr::tr("after job %1 was sent").arg(last.job)
                : Tr::tr("after job %1 ended with %2").arg(last.job).arg(statusName(last.status));
        return Finding{
            false,
            Tr::tr("only %1 of %2 slots were in use at %3, %4, and nothing was requested "
                   "until %5, with %6 still to do")
                .arg(formatCount(openInGap), formatCount(task.limit), formatTime(gapStart->at),
                     cause, formatTime(at), formatCount(task.jobs - std::ssize(asked))),
            gapStart->at + kIdleAllowance};
    };

    for (const Edge &edge : edges) {
        open += edge.opens ? 1 : -1;
        if (edge.opens) {
            if (endGap(edge.at))
                return failure(edge.at);
            gapStart = nullptr;
            asked.insert(edge.exchange->job);
        }
        if (gapStart == nullptr && open < task.limit && std::ssize(asked) < task.jobs) {
            gapStart = &edge;
            openInGap = open;
        }
    }
    // A command that ends with jobs left over has skipped them, which is another check's fault.
    if (timeline.ending == Ending::Hung && endGap(timeline.end))
        return failure(timeline.end);
    return {true, Tr::tr("a free slot waited at most %1 for a request").arg(formatTime(longest))};
}

Finding checkOrderKept(const GradedTask &task, const Timeline &timeline)
{
    if (timeline.program && !hasBodiesToPrint(task, timeline, *timeline.program))
        return checkOrderOfProgram(timeline, *timeline.program);
    const auto failure = [&](const QString &detail) {
        return Finding{false, detail, timeline.end};
    };
    std::vector<const Exchange *> answers(task.jobs + 1);
    for (const Exchange &exchange : timeline.exchanges) {
        if (exchange.wasAnswered())
            answers[exchange.job] = &exchange;
    }

    int job = 0;
    int lineNumber = 0;
    for (const QByteArray &raw : timeline.output.split('\n')) {
        const QByteArray line = raw.trimmed();
        ++lineNumber;
        if (line.isEmpty())
            continue;
        const QString found =
            Tr::tr("line %1 is \"%2\"").arg(formatCount(lineNumber), quoteBytes(line));
        if (++job > task.jobs)
            return failure(Tr::tr("%1, after the last body").arg(found));
        const Exchange *due = answers[job];
        if (due == nullptr)
            return failure(Tr::tr("%1, but job %2 was due, which got no answer")
                               .arg(found, QString::number(job)));
        if (line != due->body && timeline.program) {
            const auto other = std::ranges::find(timeline.exchanges, line, &Exchange::body);
            return failure(Tr::tr("line %1 of the output is %2, but the answer of job %3 was due, "
                                  "which came at %4")
                               .arg(formatCount(lineNumber),
                                    other != timeline.exchanges.end()
                                        ? Tr::tr("the answer of job %1").arg(other->job)
                                        : Tr::tr("\"%1\"").arg(quoteBytes(line)),
                                    QString::number(job), formatTime(due->end)));
        }
        if (line != due->body) {
            return failure(Tr::tr("%1, but \"%2\" was due, which came at %3")
                               .arg(found, quoteBytes(due->body), formatTime(due->end)));
        }
    }
    if (job < task.jobs)
        return failure(Tr::tr("only %1 of %2 bodies were printed")
                           .arg(formatCount(job), formatCount(task.jobs)));
    return {true, Tr::tr("the bodies were printed in input order")};
}

} // namespace qs
