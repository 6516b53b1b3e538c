#include "trial_subject.h"

#include "format.h"
#include "summary_text.h"
#include "written_limit.h"

namespace qs {
namespace {

using ErrorKind = protocol::Error::Kind;

bool hasOwnError(const ProgramReport &report)
{
    return report.error && report.error != ErrorKind::Deadlock;
}

/// Unset if it takes its limit from the check.
std::optional<WrittenLimit> ownLimitOf(const Program &program, const TrialRun &calm,
                                       const ScheduleRunner &runner)
{
    const bool takesLimit = runner.caller()
                                ? runner.caller()->call.find("limit") != std::string::npos
                                : program.mentions("QUEUESCOPE_LIMIT");
    return takesLimit || calm.timeline.ending != Ending::Exited
               ? std::nullopt
               : limitWrittenIn(program, calm.peak, calm.task.jobs);
}

/// A demo beside a limiter tells less than a caller of our own does. But a program with requests of
/// its own is checked as a whole if it keeps to the limit, or to none at all.
bool isBetterCalled(const Program &program, const TrialRun &calm, const GradedTask &task)
{
    const ProgramReport &report = calm.facts.report;
    if (program.mentions("QUEUESCOPE_URL") && report.jobSource == JobSource::Scenario)
        return false;
    if (report.jobSource != JobSource::Requests)
        return !report.hasRequested && report.error != ErrorKind::CannotRun;
    return hasOwnError(report) || calm.task.jobs <= task.limit
           || (calm.peak != task.limit && calm.peak < calm.task.jobs);
}

QString obstacleOf(const TrialRun &calm)
{
    const ProgramReport &report = calm.facts.report;
    if (!hasOwnError(report))
        return {};
    if (report.error == ErrorKind::CannotRun || !report.hasRequested)
        return Tr::tr("It could not be run: %1").arg(calm.facts.failure);
    if (report.jobSource != JobSource::Requests)
        return {};
    return Tr::tr(
               "It fails even when every request succeeds, perhaps because each answer is only a "
               "small JSON object, with id, ok, status and path: %1")
        .arg(calm.facts.failure);
}

} // namespace

TrialSubject chooseSubject(ScheduleRunner &runner, const Program &program, const GradedTask &task,
                           const TrialOptions &options, bool isAnswer)
{
    if (isAnswer) {
        TrialRun calm = runner.begin(program, task);
        return {calm, obstacleOf(calm)};
    }
    if (!program.call.empty()) {
        if (const Simulator::CallerSearch search = runner.findCaller(program); !search.caller) {
            return {{},
                    Tr::tr("%1 cannot be called: %2")
                        .arg(printable(QString::fromStdString(program.call)),
                             failureText(search.failure)),
                    true};
        }
    }
    Program checked = program;
    TrialSubject subject{runner.begin(checked, task)};
    TrialRun &calm = subject.calmRun;
    if (runner.caller())
        subject.otherCalls = runner.caller()->otherCalls;
    const auto takeOwnLimit = [&] {
        const std::optional<WrittenLimit> own = ownLimitOf(program, calm, runner);
        if (!options.takesOwnLimit || !own || own->value == runner.task().limit)
            return;
        GradedTask changed = task;
        changed.limit = own->value;
        changed.jobs = std::max(task.jobs, 3 * own->value);
        calm = runner.begin(checked, changed);
    };
    if (calm.facts.report.jobSource == JobSource::Requests)
        takeOwnLimit();

    if (!runner.caller() && isBetterCalled(program, calm, runner.task())) {
        const Simulator::CallerSearch search = runner.findCaller(checked);
        const ProgramReport &report = calm.facts.report;
        if (search.caller) {
            checked.call = search.caller->call;
            subject.otherCalls = search.caller->otherCalls;
            calm = runner.begin(checked, task);
        } else if (report.jobSource == JobSource::Scenario && !report.error && !report.hitBound) {
            subject.obstacle = Tr::tr("It starts no work. %1").arg(failureText(search.failure));
            subject.needsCall = true;
            return subject;
        }
    }
    takeOwnLimit();
    subject.obstacle = obstacleOf(calm);
    const QString limit = formatCount(runner.task().limit);
    const std::optional<WrittenLimit> own = ownLimitOf(program, calm, runner);
    if (own && own->value == runner.task().limit && own->value != task.limit) {
        subject.notes.push_back(
            {"own_limit", own->line,
             Tr::tr("It was checked against the limit of %1 that is written here.")
                 .arg(limit)
                 .toStdString()});
    } else if (own && own->value != runner.task().limit && own->value == calm.peak) {
        subject.notes.push_back(
            {"own_limit", own->line,
             Tr::tr("It keeps to a limit of its own, %1, and was checked against %2.")
                 .arg(formatCount(own->value), limit)
                 .toStdString()});
    }
    return subject;
}

} // namespace qs
