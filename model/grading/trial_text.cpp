#include "trial_text.h"

#include "finding.h"
#include "format.h"

namespace qs {
namespace {

QString describeHardCase(const std::string &name)
{
    return name == "throws"      ? Tr::tr("tasks that throw at once")
           : name == "same_step" ? Tr::tr("calls in the very step in which a slot is freed")
                                 : Tr::tr("waiters that are cancelled");
}

QString joinWithAnd(QStringList parts)
{
    const QString last = parts.takeLast();
    return parts.isEmpty() ? last : Tr::tr("%1 and %2").arg(parts.join(Tr::tr(", ")), last);
}

/// `With 4 jobs, of which jobs 1 and 2 fail`
QString describeRun(const TrialRun &run)
{
    constexpr qsizetype kMaxNamed = 6;
    std::set<int> failing;
    std::set<int> dropped;
    for (const Exchange &attempt : run.timeline.exchanges) {
        if (attempt.job != 0 && attempt.status == Status::Dropped)
            dropped.insert(attempt.job);
        else if (attempt.job != 0 && attempt.wasAnswered() && !isSuccess(attempt.status))
            failing.insert(attempt.job);
    }
    QStringList clauses;
    const auto addClause = [&](const std::set<int> &jobs, const QString &one, const QString &many) {
        if (!jobs.empty()) {
            clauses << (jobs.size() == 1 ? one : many)
                           .arg(std::ssize(jobs) > kMaxNamed
                                    ? formatCount(std::ssize(jobs))
                                    : listJobs({jobs.begin(), jobs.end()}));
        }
    };
    std::set<int> later;
    for (int job = 1; const Time arrival : run.facts.arrivals) {
        if (arrival > Time())
            later.insert(job);
        ++job;
    }
    addClause(failing, Tr::tr("%1 fails"), Tr::tr("%1 fail"));
    addClause(dropped, Tr::tr("%1 loses its connection"), Tr::tr("%1 lose their connections"));
    addClause(later, Tr::tr("%1 arrives later"), Tr::tr("%1 arrive later"));
    // How many jobs of its own it would have had is not known from a run that went wrong.
    if (run.facts.report.jobSource == JobSource::Sleeps)
        return Tr::tr("With its own sleeps");
    if (run.facts.report.jobSource == JobSource::Requests) {
        return Tr::tr("When %1").arg(clauses.isEmpty() ? Tr::tr("no request fails")
                                                       : joinWithAnd(clauses));
    }
    const QString jobs = plural(run.task.jobs, Tr::tr("1 job"), Tr::tr("%1 jobs"));
    const QString text =
        run.task.variesLimit
            ? Tr::tr("At a limit of %1, with %2").arg(formatCount(run.task.limit), jobs)
            : Tr::tr("With %1").arg(jobs);
    return clauses.isEmpty() ? text : Tr::tr("%1, of which %2").arg(text, joinWithAnd(clauses));
}

/// Empty if the run shows none.
QString usualCauseOf(const TrialRun &run, const Check &failed)
{
    const Time timer = run.facts.report.longestTimer;
    const auto hasTimedOut = [&](const Exchange &attempt) {
        return attempt.end > failed.at
               && std::chrono::abs(failed.at - attempt.start - timer) <= Time(2);
    };
    if (const auto open = std::ranges::find_if(run.timeline.exchanges, hasTimedOut);
        std::string_view(failed.name) == "limit_kept" && timer >= kIdleAllowance
        && open != run.timeline.exchanges.end()) {
        return Tr::tr(
                   "Job %1 had then been open for %2, the length of the program's longest timer. "
                   "A timeout that frees a slot must also abort its request.")
            .arg(QString::number(open->job), formatTime(timer));
    }
    if (run.facts.hasThrows && run.timeline.ending != Ending::Failed
        && (run.timeline.ending == Ending::Hung || std::string_view(failed.name) == "slots_busy")) {
        return Tr::tr("Such a task may throw before it has returned anything to wait for, and its "
                      "slot must be freed all the same.");
    }
    return {};
}

} // namespace

QString describeFault(const TrialRun &run, std::size_t check, QString detail,
                      bool dependsOnSwitches)
{
    QString setting = describeRun(run);
    if (dependsOnSwitches || !run.hardCase.empty()) {
        setting = Tr::tr("%1, and with %2")
                      .arg(setting, dependsOnSwitches ? Tr::tr("threads that switch between lines")
                                                      : describeHardCase(run.hardCase));
    }
    if (!detail.endsWith(u'.'))
        detail += u'.';
    // The lesson chooses the work, so the task's jobs and limit say nothing about it.
    if (run.task.demand == Demand::Caller || run.task.demand == Demand::Outcome) {
        return dependsOnSwitches ? Tr::tr("With threads that switch between lines: %1").arg(detail)
                                 : detail.left(1).toUpper() + detail.mid(1);
    }
    return Tr::tr("%1: %2 %3").arg(setting, detail, usualCauseOf(run, run.checks[check])).trimmed();
}

void TriedCases::add(const TrialRun &run)
{
    m_jobSource = run.facts.report.jobSource;
    m_hasThreads = m_hasThreads || run.facts.report.usesThreads;
    if (!run.hardCase.empty())
        m_hardCases.insert(run.hardCase);
    for (const Exchange &attempt : run.timeline.exchanges) {
        if (attempt.job == 0)
            continue;
        m_hasSuccess = m_hasSuccess || isSuccess(attempt.status);
        m_hasError = m_hasError || (attempt.wasAnswered() && !isSuccess(attempt.status));
        m_hasDrop = m_hasDrop || attempt.status == Status::Dropped;
        const PlannedAnswer &plan = run.schedule.answers[(attempt.job - 1) % run.schedule.size()];
        m_hasLaterArrival = m_hasLaterArrival || plan.arrival > Time();
        m_slowestAnswer = std::max(m_slowestAnswer, plan.delay);
    }
}

QString TriedCases::describe(int runs, const GradedTask &task,
                             const std::optional<protocol::Caller> &caller) const
{
    const QString count = plural(runs, Tr::tr("1 run"), Tr::tr("%1 runs"));
    const QString jobs = formatCount(task.jobs);
    const QString limit = formatCount(task.limit);
    if (m_jobSource == JobSource::Sleeps) {
        return Tr::tr("It makes no request, and no limiter in it could be called. So only its own "
                      "%1 sleeps were watched, in %2 with a limit of %3. No errors or other delays "
                      "were tried.")
            .arg(jobs, count, limit);
    }
    QStringList cases;
    if (m_slowestAnswer > Time())
        cases << Tr::tr("answers that take up to %1").arg(formatTime(m_slowestAnswer));
    if (m_hasError)
        cases << Tr::tr("errors");
    if (m_hasDrop)
        cases << Tr::tr("dropped connections");
    if (m_hasLaterArrival)
        cases << Tr::tr("later arrivals");
    for (const std::string &name : m_hardCases)
        cases << describeHardCase(name);
    if (m_hasThreads)
        cases << Tr::tr("switches between threads");
    QString what = m_jobSource == JobSource::Requests
                       ? Tr::tr("%1 of its own %2 requests").arg(count, jobs)
                       : Tr::tr("%1 of %2 jobs").arg(count, jobs);
    if (task.demand == Demand::Caller)
        what = count;
    else if (task.variesLimit && runs > 1)
        what = Tr::tr("%1 at several limits").arg(what);
    else if (task.demand != Demand::Retries && task.demand != Demand::Outcome)
        what = Tr::tr("%1 at a limit of %2").arg(what, limit);
    if (!cases.isEmpty())
        what = Tr::tr("%1, with %2").arg(what, joinWithAnd(cases));
    return caller ? Tr::tr("Queuescope called %1 in %2.")
                        .arg(printable(QString::fromStdString(caller->call)), what)
                  : Tr::tr("Tried: %1.").arg(what);
}

} // namespace qs
