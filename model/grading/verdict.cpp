#include "verdict.h"

#include "answer_plan.h"
#include "demand_checks.h"
#include "format.h"
#include "names.h"

#include <QStringList>

#include <algorithm>
#include <set>

namespace qs {
namespace {

/// The start or the end of a request for one of the task's paths.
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

QString quoteBytes(const QByteArray &bytes)
{
    constexpr qsizetype kMax = 60;
    return printable(QString::fromUtf8(bytes.size() > kMax ? bytes.left(kMax) + "..." : bytes));
}

template <typename Jobs>
QString listPaths(const Jobs &jobs)
{
    constexpr qsizetype kMax = 12;
    QStringList paths;
    for (auto job = jobs.begin(); job != jobs.end() && paths.size() < kMax; ++job)
        paths << QStringLiteral("/%1").arg(*job);
    const QString text = paths.join(u' ');
    const auto more = std::ssize(jobs) - paths.size();
    return more == 0 ? text : Tr::tr("%1 and %2 more").arg(text, formatCount(more));
}

QString describeEndOfProgram(const Timeline &timeline)
{
    const auto answered =
        std::ranges::max_element(timeline.exchanges, {}, [](const Exchange &exchange) {
            return exchange.wasAnswered() ? exchange.end : Time(-1);
        });
    const QString what = timeline.ending == Ending::Exited ? Tr::tr("the program ended")
                                                           : Tr::tr("the program waited for ever");
    if (answered == timeline.exchanges.end() || !answered->wasAnswered())
        return what;
    return Tr::tr("%1 after /%2 got %3 at %4")
        .arg(what, QString::number(answered->job), statusName(answered->status),
             formatTime(answered->end));
}

QString describeEnding(const Timeline &timeline)
{
    const QString at = formatTime(timeline.end);
    if (timeline.isOfProgram
        && (timeline.ending == Ending::Exited || timeline.ending == Ending::Hung))
        return describeEndOfProgram(timeline);
    switch (timeline.ending) {
    case Ending::Exited:
        return Tr::tr("the command exited with code %1").arg(timeline.exitCode);
    case Ending::Crashed:
        return Tr::tr("the command crashed");
    case Ending::Hung:
        return timeline.exchanges.empty()
                   ? Tr::tr("the command sent nothing and did not end, so it was stopped")
                   : Tr::tr("the command hung, and was stopped at %1").arg(at);
    case Ending::Flooded:
        return Tr::tr("the command was stopped at %1, after %2 requests")
            .arg(at, formatCount(std::ssize(timeline.exchanges)));
    case Ending::Failed:
        return Tr::tr("the program failed at %1: %2").arg(at, timeline.failure);
    case Ending::Interrupted:
        break;
    }
    return Tr::tr("grading was interrupted at %1").arg(at);
}

Check checkAllRequested(const GradedTask &task, const Timeline &timeline)
{
    std::vector<bool> asked(task.jobs + 1);
    const Exchange *repeated = nullptr;
    const Exchange *forsaken = nullptr;
    const Exchange *stray = nullptr;
    const auto noteFirst = [](const Exchange *&first, const Exchange &exchange, bool applies) {
        if (applies && first == nullptr)
            first = &exchange;
    };
    const bool wasStopped = timeline.ending > Ending::Crashed;
    for (const Exchange &exchange : timeline.exchanges) {
        const bool isJob = exchange.job != 0;
        noteFirst(stray, exchange, !isJob);
        noteFirst(repeated, exchange,
                  isJob && asked[exchange.job] && task.demand != Demand::Retries);
        noteFirst(forsaken, exchange, isJob && !exchange.wasAnswered() && !wasStopped);
        asked[exchange.job] = true;
    }
    std::vector<int> missing;
    for (int job = 1; job <= task.jobs; ++job) {
        if (!asked[job])
            missing.push_back(job);
    }

    if (timeline.ending == Ending::Failed)
        return {"all_requested", false, describeEnding(timeline), timeline.end};
    QStringList faults;
    if (!missing.empty())
        faults << Tr::tr("never requested: %1").arg(listPaths(missing));
    if (!missing.empty() && stray != nullptr)
        faults << Tr::tr("%1 was requested, which is no job").arg(quoteBytes(stray->path));
    if (repeated != nullptr)
        faults << Tr::tr("/%1 was requested again at %2")
                      .arg(repeated->job)
                      .arg(formatTime(repeated->start));
    const auto isFailureOfRepeated = [&](const Exchange &earlier) {
        return earlier.job == repeated->job && earlier.end <= repeated->start
               && !isSuccess(earlier.status);
    };
    if (repeated != nullptr && std::ranges::any_of(timeline.exchanges, isFailureOfRepeated))
        faults << Tr::tr("this task allows no retries");
    if (forsaken != nullptr) {
        faults << Tr::tr("/%1 was given up at %2, before its answer")
                      .arg(forsaken->job)
                      .arg(formatTime(std::min(forsaken->end, timeline.end)));
    }
    if (faults.isEmpty() && !wasStopped)
        return {"all_requested", true,
                Tr::tr("each path was requested once, and %1").arg(describeEnding(timeline))};
    faults << describeEnding(timeline);
    return {"all_requested", false, faults.join(QLatin1String("; ")),
            repeated != nullptr   ? repeated->start
            : forsaken != nullptr ? std::min(forsaken->end, timeline.end)
                                  : timeline.end};
}

Check checkLimitKept(const GradedTask &task, const std::vector<Edge> &edges)
{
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
            fault = Tr::tr("%1 were open at %2: %3")
                        .arg(formatCount(peak), formatTime(edge.at), listPaths(open));
    }
    const QString most = Tr::tr("the peak was %1, with a limit of %2")
                             .arg(formatCount(peak), formatCount(task.limit));
    return {"limit_kept", fault.isEmpty(),
            fault.isEmpty() ? most : Tr::tr("%1; %2").arg(fault, most), faultAt};
}

Time timeRunning(const Timeline &timeline, Time from, Time to)
{
    Time running = to - from;
    for (const MachinePause &pause : timeline.pauses)
        running -= std::max(Time(), std::min(to, pause.to) - std::max(from, pause.from));
    return running;
}

// A silence begins when a slot is free, and any request ends it. So a client that is slow to start
// many requests, but keeps at it, is never idle for long.
Check checkSlotsBusy(const GradedTask &task, const Timeline &timeline,
                     const std::vector<Edge> &edges)
{
    std::set<int> asked;
    int open = 0;
    int openInSilence = 0;
    const Edge *silence = nullptr;
    Time longest{};
    const auto endSilence = [&](Time at) {
        if (silence != nullptr && at - silence->at > longest)
            longest = std::max(longest, timeRunning(timeline, silence->at, at));
        return longest > kIdleAllowance;
    };
    const auto failure = [&](Time at) {
        const Exchange &last = *silence->exchange;
        const QString cause =
            silence->opens
                ? Tr::tr("after /%1 was sent").arg(last.job)
                : Tr::tr("after /%1 ended with %2").arg(last.job).arg(statusName(last.status));
        return Check{"slots_busy", false,
                     Tr::tr("only %1 of %2 slots were in use at %3, %4, and nothing was requested "
                            "until %5, with %6 still to do")
                         .arg(formatCount(openInSilence), formatCount(task.limit),
                              formatTime(silence->at), cause, formatTime(at),
                              formatCount(task.jobs - std::ssize(asked))),
                     silence->at + kIdleAllowance};
    };

    for (const Edge &edge : edges) {
        open += edge.opens ? 1 : -1;
        if (edge.opens) {
            if (endSilence(edge.at))
                return failure(edge.at);
            silence = nullptr;
            asked.insert(edge.exchange->job);
        }
        if (silence == nullptr && open < task.limit && std::ssize(asked) < task.jobs) {
            silence = &edge;
            openInSilence = open;
        }
    }
    // A command that ends with paths left over has skipped them, which is another check's fault.
    if (timeline.ending == Ending::Hung && endSilence(timeline.end))
        return failure(timeline.end);
    return {"slots_busy", true,
            Tr::tr("a free slot waited at most %1 for a request").arg(formatTime(longest))};
}

Check checkOrderKept(const GradedTask &task, const Timeline &timeline)
{
    const auto failure = [&](const QString &detail) {
        return Check{"order_kept", false, detail, timeline.end};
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
            return failure(Tr::tr("%1, but /%2 was due, which got no answer")
                               .arg(found, QString::number(job)));
        if (line != due->body) {
            return failure(Tr::tr("%1, but \"%2\" was due, which came at %3")
                               .arg(found, quoteBytes(due->body), formatTime(due->end)));
        }
    }
    if (job < task.jobs)
        return failure(Tr::tr("only %1 of %2 bodies were printed")
                           .arg(formatCount(job), formatCount(task.jobs)));
    return {"order_kept", true, Tr::tr("the bodies were printed in input order")};
}

} // namespace

std::vector<Rule> rulesOf(const GradedTask &task)
{
    if (task.demand == Demand::Retries) {
        return {{"all_requested", Tr::tr("Each of %1 jobs is sent, and awaited").arg(task.jobs)},
                {"slots_busy", Tr::tr("No first attempt waits for another job")},
                {"retried", Tr::tr("A failure is retried, up to %1 times").arg(task.retries)},
                {"backs_off", Tr::tr("The waits between attempts grow")},
                {"jittered", Tr::tr("The waits differ from job to job")}};
    }
    std::vector<Rule> rules{
        {"all_requested", Tr::tr("Each of %1 jobs is sent once, and awaited").arg(task.jobs)},
        {"limit_kept", Tr::tr("Never more than %1 at once").arg(task.limit)}};
    if (task.demand == Demand::Rate) {
        rules.push_back(
            {"rate_kept", Tr::tr("At most %1 starts in any %2")
                              .arg(formatCount(task.rate.count), formatTime(task.rate.per))});
        rules.push_back({"rate_used", Tr::tr("Not much slower than that, while a slot is free")});
    } else {
        rules.push_back({"slots_busy", Tr::tr("No slot stays unused for %1 while a job waits")
                                           .arg(formatTime(kIdleAllowance))});
    }
    if (task.demand == Demand::ReadAhead)
        rules.push_back(
            {"few_held",
             Tr::tr("At most %1 jobs are read and not yet answered").arg(task.mostHeld())});
    if (task.demand == Demand::Pool)
        rules.push_back(
            {"pool_kept",
             Tr::tr("At most %1 connections, each for one job at a time").arg(task.limit)});
    if (task.ordered)
        rules.push_back({"order_kept", Tr::tr("The answers are printed in order")});
    return rules;
}

std::vector<Check> judge(const GradedTask &task, const Timeline &timeline)
{
    const std::vector<Edge> edges = edgesOf(timeline);
    std::vector<Check> checks{checkAllRequested(task, timeline)};
    if (task.demand != Demand::Retries)
        checks.push_back(checkLimitKept(task, edges));
    if (task.demand != Demand::Rate)
        checks.push_back(checkSlotsBusy(task, timeline, edges));
    std::ranges::move(checkDemand(task, timeline), std::back_inserter(checks));
    if (task.ordered)
        checks.push_back(checkOrderKept(task, timeline));
    return checks;
}

bool allPassed(const std::vector<Check> &checks)
{
    return std::ranges::all_of(checks, &Check::passed);
}

} // namespace qs
