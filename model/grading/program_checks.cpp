#include "program_checks.h"

#include "format.h"
#include "names.h"

#include <QStringList>

#include <algorithm>
#include <map>

namespace qs {
namespace {

/// Each job's attempts, in order of start. It has only the jobs that were requested.
using AttemptsByJob = std::map<int, std::vector<const Exchange *>>;

AttemptsByJob attemptsByJob(const Timeline &timeline)
{
    AttemptsByJob jobs;
    for (const Exchange &exchange : timeline.exchanges) {
        if (exchange.job != 0)
            jobs[exchange.job].push_back(&exchange);
    }
    return jobs;
}

bool hasFailed(const Exchange &attempt, const ProgramFacts &facts)
{
    const bool wasLeft = attempt.status == Status::Cancelled
                         && facts.report.leftOpen.contains(static_cast<JobId>(attempt.job));
    return attempt.end != kNever && !isSuccess(attempt.status) && !wasLeft;
}

bool hasOwnJobs(const ProgramFacts &facts)
{
    return facts.report.jobSource != JobSource::Scenario;
}

QString describeEndOf(const Exchange &attempt)
{
    const QString job = QString::number(attempt.job);
    const QString at = formatTime(attempt.end);
    return attempt.status == Status::Dropped
               ? Tr::tr("the connection of job %1 was dropped at %2").arg(job, at)
           : attempt.wasAnswered()
               ? Tr::tr("job %1 got %2 at %3").arg(job, statusName(attempt.status), at)
               : Tr::tr("job %1 was given up at %2").arg(job, at);
}

QString describeEndOfProgram(const Timeline &timeline, const ProgramFacts &facts)
{
    if (timeline.ending == Ending::Failed)
        return Tr::tr("the program failed at %1: %2").arg(formatTime(timeline.end), facts.failure);
    if (timeline.ending == Ending::Interrupted)
        return Tr::tr("the check was interrupted at %1").arg(formatTime(timeline.end));
    const QString what = timeline.ending == Ending::Exited ? Tr::tr("the program ended")
                         : facts.hasCaller                 ? Tr::tr("the caller waited for ever")
                                                           : Tr::tr("the program waited for ever");
    const auto last = std::ranges::max_element(timeline.exchanges, {}, [](const Exchange &each) {
        return each.wasAnswered() || each.status == Status::Dropped ? each.end : Time(-1);
    });
    if (last == timeline.exchanges.end()
        || (!last->wasAnswered() && last->status != Status::Dropped))
        return what;
    return Tr::tr("%1 after %2").arg(what, describeEndOf(*last));
}

/// What is wrong with an attempt, given those of its job before it. Empty if nothing is.
QString faultOfRepeat(const GradedTask &task, const Exchange &before, const Exchange &again)
{
    const QString job = QString::number(again.job);
    const QString at = formatTime(again.start);
    // The rules of an exercise in retries say more exactly what is wrong.
    if (task.demand == Demand::Retries)
        return {};
    if (again.start < before.end)
        return Tr::tr("job %1 was requested again at %2, before its answer").arg(job, at);
    if (isSuccess(before.status))
        return Tr::tr("job %1 was requested again at %2, after its success").arg(job, at);
    if (!task.allows(LimiterPolicy::Retries))
        return Tr::tr("job %1 was requested again at %2; this task allows no retries").arg(job, at);
    return {};
}

QString faultOfGivingUp(const GradedTask &task, const Exchange &attempt, const ProgramFacts &facts)
{
    if (attempt.status != Status::Cancelled && attempt.status != Status::Timeout)
        return {};
    const QString fault = Tr::tr("job %1 was given up at %2, before its answer")
                              .arg(QString::number(attempt.job), formatTime(attempt.end));
    if (!hasFailed(attempt, facts) || attempt.end == attempt.start)
        return fault;
    return task.allows(LimiterPolicy::Timeouts)
               ? QString()
               : Tr::tr("%1; this task allows no timeouts").arg(fault);
}

QStringList faultsOfMissingJobs(const GradedTask &task, const Timeline &timeline,
                                const ProgramFacts &facts, const AttemptsByJob &jobs)
{
    if (hasOwnJobs(facts)) {
        const auto failed = [&](const Exchange &each) { return hasFailed(each, facts); };
        const std::int64_t made = std::ssize(timeline.exchanges);
        if (made >= facts.usualRequests || facts.hasFollowUps
            || std::ranges::none_of(timeline.exchanges, failed))
            return {};
        return {Tr::tr("it made only %1 of the %2 requests that it makes when none fails")
                    .arg(formatCount(made), formatCount(facts.usualRequests))};
    }
    std::vector<int> missing;
    for (int job = 1; job <= task.jobs; ++job) {
        if (!jobs.contains(job))
            missing.push_back(job);
    }
    if (missing.empty())
        return {};
    QStringList faults{Tr::tr("never requested: %1").arg(listJobs(missing))};
    if (const auto other = std::ranges::find(timeline.exchanges, 0, &Exchange::job);
        other != timeline.exchanges.end())
        faults << Tr::tr("%1 was requested, which is not a job").arg(quoteBytes(other->path));
    return faults;
}

/// A change in how many slots are in use, or in how many jobs wait for one.
struct SlotChange
{
    Time at;
    int inUse = 0;
    int waiting = 0;
    const Exchange *attempt = nullptr; ///< That starts or ends; null for an arrival.
};

// A job may keep its slot while it backs off, even after its last attempt.
std::vector<SlotChange> slotChangesOf(const GradedTask &task, const Timeline &timeline,
                                      const ProgramFacts &facts)
{
    std::vector<SlotChange> changes;
    changes.reserve(3 * static_cast<std::size_t>(task.jobs));
    for (int job = 0; job < task.jobs; ++job)
        changes.push_back({job < std::ssize(facts.arrivals) ? facts.arrivals[job] : Time(), 0, 1});
    for (const auto &[job, attempts] : attemptsByJob(timeline)) {
        changes.push_back({attempts.front()->start, 1, -1, attempts.front()});
        const Exchange *last = attempts.back();
        // Where there is no limit, only a first attempt counts as progress.
        if (task.demand == Demand::Retries)
            last = attempts.front();
        const Time kept = hasFailed(*last, facts) && task.demand != Demand::Retries
                              ? facts.longestBackoff
                              : Time();
        if (last->end != kNever)
            changes.push_back({std::max(last->end + kept, last->start + Time(1)), -1, 0, last});
    }
    std::ranges::stable_sort(changes, {},
                             [](const SlotChange &each) { return std::pair(each.at, each.inUse); });
    return changes;
}

/// A time in which a slot is free, a job waits, and no job starts.
struct Gap
{
    const SlotChange *start;
    Time end;
    int inUse;
    int waiting;
    int peakBefore;
    int peakAfter = 0;
};

/// The gap's start, or the end of the pauses after errors that cover its start.
Time idleSince(const Gap &gap, const Timeline &timeline, const ProgramFacts &facts)
{
    std::set<Time> failures;
    for (const Exchange &attempt : timeline.exchanges) {
        if (hasFailed(attempt, facts))
            failures.insert(attempt.end);
    }
    Time since = gap.start->at;
    for (const Time failure : failures) {
        if (failure <= since + facts.idleAllowance)
            since = std::max(since, failure + facts.pauseAfterError);
    }
    return since;
}

std::vector<Gap> gapsOf(const std::vector<SlotChange> &changes, int limit)
{
    std::vector<Gap> gaps;
    bool isInGap = false;
    int inUse = 0;
    int waiting = 0;
    int peak = 0;
    for (const SlotChange &change : changes) {
        inUse += change.inUse;
        waiting += change.waiting;
        peak = std::max(peak, inUse);
        if (change.inUse > 0 && std::exchange(isInGap, false))
            gaps.back().end = change.at;
        if (change.inUse > 0 && !gaps.empty())
            gaps.back().peakAfter = std::max(gaps.back().peakAfter, inUse);
        if (!isInGap && peak > 0 && inUse < limit && waiting > 0) {
            gaps.push_back({&change, kNever, inUse, waiting, peak});
            isInGap = true;
        }
    }
    for (std::size_t later = gaps.size(); later-- > 1;)
        gaps[later - 1].peakAfter = std::max(gaps[later - 1].peakAfter, gaps[later].peakAfter);
    return gaps;
}

} // namespace

const protocol::Note *noteOfKind(const ProgramReport &report, std::string_view kind)
{
    const auto found = std::ranges::find(report.notes, kind, &protocol::Note::kind);
    return found == report.notes.end() ? nullptr : &*found;
}

Time stoppedAt(const GradedTask &task, const Timeline &timeline, const ProgramFacts &facts)
{
    Time firstFailure = kNever;
    Time lastFirstAttempt{};
    std::set<Time> ofRetries; // What is printed then is likely to be about them.
    std::set<Time> ofFailures;
    for (const auto &[job, attempts] : attemptsByJob(timeline)) {
        lastFirstAttempt = std::max(lastFirstAttempt, attempts.front()->start);
        for (std::size_t retry = 1; retry < attempts.size(); ++retry)
            ofRetries.insert({attempts[retry - 1]->end, attempts[retry]->start});
        const Exchange &last = *attempts.back();
        if (hasFailed(last, facts)
            && (task.allows(LimiterPolicy::Stopping) || !last.wasAnswered())) {
            firstFailure = std::min(firstFailure, last.end);
            ofFailures.insert(last.end);
        }
    }
    const ProgramReport &report = facts.report;
    if (facts.hasCaller) {
        // A task that throws at once makes no request, and its error may come out only at the end.
        return !report.stoppedAt ? kNever
               : facts.hasThrows ? Time()
                                 : std::min(firstFailure, *report.stoppedAt);
    }
    if (report.error == protocol::Error::Kind::Raised)
        return firstFailure;
    std::vector<Time> reports;
    std::ranges::copy_if(facts.errorsPrinted, std::back_inserter(reports), [&](Time at) {
        return at >= firstFailure && (ofFailures.contains(at) || !ofRetries.contains(at));
    });
    if (reports.empty())
        return report.exit && report.exit->code != 0 ? firstFailure : kNever;
    // One that reports error after error, and starts jobs in between, means to do them all.
    return reports.size() > 1 && lastFirstAttempt >= reports.front() ? kNever : firstFailure;
}

Finding checkJobsOfProgram(const GradedTask &task, const Timeline &timeline,
                           const ProgramFacts &facts)
{
    const Time stopped = stoppedAt(task, timeline, facts);
    const bool endsWithItsError =
        stopped != kNever && facts.report.error == protocol::Error::Kind::Raised;
    if (timeline.ending == Ending::Failed && !endsWithItsError && !facts.wasCutShort)
        return {false, describeEndOfProgram(timeline, facts), timeline.end};

    const AttemptsByJob jobs = attemptsByJob(timeline);
    std::multimap<Time, QString> faults;
    for (const auto &[job, attempts] : jobs) {
        for (std::size_t index = 0; index < attempts.size(); ++index) {
            const Exchange &attempt = *attempts[index];
            if (index > 0)
                faults.emplace(attempt.start, faultOfRepeat(task, *attempts[index - 1], attempt));
            if (attempt.end < stopped)
                faults.emplace(attempt.end, faultOfGivingUp(task, attempt, facts));
        }
    }
    std::erase_if(faults, [](const auto &entry) { return entry.second.isEmpty(); });

    QStringList said;
    if (stopped == kNever && !facts.wasCutShort)
        said = faultsOfMissingJobs(task, timeline, facts, jobs);
    if (!faults.empty())
        said << faults.begin()->second;
    if (const protocol::Note *polls = noteOfKind(facts.report, "polls");
        polls != nullptr && !task.allows(LimiterPolicy::Polling))
        said << Tr::tr("it polls at line %1; this task allows no polling").arg(polls->line);
    const bool hasEnded =
        timeline.ending == Ending::Exited || endsWithItsError || facts.wasCutShort;
    if (said.isEmpty() && hasEnded)
        return {true, describeEndOfProgram(timeline, facts)};
    said << describeEndOfProgram(timeline, facts);
    return {false, said.join(QLatin1String("; ")),
            faults.empty() ? timeline.end : faults.begin()->first};
}

Finding checkSlotsOfProgram(const GradedTask &task, const Timeline &timeline,
                            const ProgramFacts &facts)
{
    // The tasks that throw make no request, so the waits after their errors cannot be seen.
    if (facts.hasThrows && std::max(facts.longestBackoff, facts.pauseAfterError) > Time())
        return {.passed = true, .wasTested = false};
    const std::vector<SlotChange> changes = slotChangesOf(task, timeline, facts);
    const std::vector<Gap> gaps = gapsOf(changes, task.limit);
    const Time stopped = stoppedAt(task, timeline, facts);
    for (const Gap &gap : gaps) {
        // A program that ends with jobs left over has lost them, which is another check's fault.
        const Time end = gap.end != kNever                                       ? gap.end
                         : timeline.ending == Ending::Hung && !facts.wasCutShort ? timeline.end
                                                                                 : Time();
        const auto isShortFrom = [&](Time since) {
            return std::min(end, stopped) - since <= facts.idleAllowance;
        };
        if (isShortFrom(gap.start->at)
            || (facts.pauseAfterError > Time() && isShortFrom(idleSince(gap, timeline, facts))))
            continue;
        // A job of its own may have waited for another's answer, and not for a slot. That is ruled
        // out once it has used all its slots and goes on to use more again, or if it never does.
        const bool neverFills = std::max(gap.peakBefore, gap.peakAfter) < task.limit;
        if (hasOwnJobs(facts) && !neverFills
            && (gap.peakBefore < task.limit || gap.peakAfter <= gap.inUse))
            continue;
        if (hasOwnJobs(facts) && neverFills && facts.hasFollowUps
            && std::ranges::any_of(timeline.exchanges,
                                   [&](const Exchange &each) { return hasFailed(each, facts); }))
            continue;
        int inUse = 0; // As the stage shows it, once all of that instant has happened.
        for (const SlotChange &change : changes)
            inUse += change.at <= gap.start->at ? change.inUse : 0;
        const Exchange *attempt = gap.start->attempt;
        const QString cause = attempt == nullptr ? Tr::tr("when a job arrived")
                              : gap.start->inUse > 0
                                  ? Tr::tr("after job %1 was sent").arg(attempt->job)
                                  : Tr::tr("after job %1 ended with %2")
                                        .arg(attempt->job)
                                        .arg(statusName(attempt->status));
        return {false,
                Tr::tr("only %1 of %2 slots were in use at %3, %4, and no job started until %5, "
                       "with %6")
                    .arg(formatCount(inUse), formatCount(task.limit), formatTime(gap.start->at),
                         cause, formatTime(end),
                         (hasOwnJobs(facts) ? Tr::tr("%1 still to come") : Tr::tr("%1 waiting"))
                             .arg(formatCount(gap.waiting))),
                gap.start->at + facts.idleAllowance};
    }
    return {.passed = true, .wasTested = std::ranges::any_of(changes, [](const SlotChange &each) {
                                return each.inUse > 0;
                            })};
}

std::vector<TimedStart> timedStartsOf(const GradedTask &task, const Timeline &timeline,
                                      const ProgramFacts &facts)
{
    if (facts.hasThrows || !std::ranges::all_of(timeline.exchanges, isSuccess, &Exchange::status))
        return {};
    std::set<Time> ofInputs(facts.arrivals.begin(), facts.arrivals.end());
    for (const Exchange &attempt : timeline.exchanges)
        ofInputs.insert(attempt.end);
    const std::vector<SlotChange> changes = slotChangesOf(task, timeline, facts);
    std::vector<TimedStart> starts;
    auto earlier = timeline.exchanges.begin();
    Time lastAnswer{};
    for (const Gap &gap : gapsOf(changes, task.limit)) {
        for (; earlier != timeline.exchanges.end() && earlier->start < gap.end; ++earlier)
            lastAnswer = std::max(lastAnswer, earlier->end);
        if (gap.end == kNever || gap.end - gap.start->at <= kIdleAllowance
            || ofInputs.contains(gap.end))
            continue;
        const Time pause = std::chrono::round<std::chrono::milliseconds>(gap.end - lastAnswer);
        starts.push_back({gap.end, lastAnswer > gap.end ? kNever : pause});
    }
    return starts;
}

bool showsPacing(const std::set<TimedStart> &starts)
{
    return starts.size() == 1 || std::ranges::any_of(starts, [&](const TimedStart &start) {
               return start.afterLastAnswer == kNever
                      || start.afterLastAnswer != starts.begin()->afterLastAnswer;
           });
}

Time periodOfPacing(const std::set<TimedStart> &starts)
{
    const auto first = std::ranges::find_if(
        starts, [](const TimedStart &start) { return start.afterLastAnswer > kIdleAllowance; });
    return first == starts.end() ? Time() : first->at;
}

Finding checkResultsKept(const GradedTask & /*task*/, const Timeline &timeline)
{
    const ProgramReport &report = timeline.program.value().report;
    return {report.wrongResult.empty(), printable(QString::fromStdString(report.wrongResult)),
            timeline.end, !report.wrongResult.empty() || !timeline.exchanges.empty()};
}

bool hasBodiesToPrint(const GradedTask &task, const Timeline &timeline, const ProgramFacts &facts)
{
    return !facts.hasCaller && !hasOwnJobs(facts) && !facts.wasCutShort
           && stoppedAt(task, timeline, facts) == kNever
           && std::ranges::all_of(attemptsByJob(timeline), [](const auto &entry) {
                  return entry.second.back()->wasAnswered();
              });
}

Finding checkOrderOfProgram(const Timeline &timeline, const ProgramFacts &facts)
{
    if (!facts.hasCaller || facts.report.stoppedAt)
        return {.passed = true, .wasTested = false};
    return {noteOfKind(facts.report, "results_unordered") == nullptr,
            Tr::tr("the results are not in the order of the items"), timeline.end};
}

} // namespace qs
