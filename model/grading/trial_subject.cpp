#include "trial_subject.h"

#include "format.h"
#include "summary_text.h"

#include <QRegularExpression>

namespace qs {
namespace {

using ErrorKind = protocol::Error::Kind;

bool hasOwnError(const ProgramReport &report)
{
    return report.error && report.error != ErrorKind::Deadlock;
}

/// The most that it has in flight, if it takes no limit from the check and has that number in its
/// text. Otherwise 0.
int limitWrittenIn(const Program &program, const TrialRun &calm, const ScheduleRunner &runner)
{
    const QString source = QString::fromStdString(program.source);
    const bool takesLimit = runner.caller()
                                ? runner.caller()->call.find("limit") != std::string::npos
                                : source.contains(u"QUEUESCOPE_LIMIT");
    const QRegularExpression figure(QStringLiteral(R"((?<![\w.])%1(?![\w.]))").arg(calm.peak));
    return !takesLimit && calm.peak > 1 && calm.timeline.ending == Ending::Exited
                   && source.contains(figure)
               ? calm.peak
               : 0;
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
    const auto takeOwnLimit = [&] {
        const int own = limitWrittenIn(program, calm, runner);
        if (!options.takesOwnLimit || own == 0 || own == runner.task().limit)
            return;
        GradedTask changed = task;
        changed.limit = own;
        changed.jobs = std::max(task.jobs, 3 * own);
        calm = runner.begin(checked, changed);
    };
    if (calm.facts.report.jobSource == JobSource::Requests && calm.peak < calm.task.jobs)
        takeOwnLimit();

    if (!runner.caller() && isBetterCalled(program, calm, runner.task())) {
        const Simulator::CallerSearch search = runner.findCaller(checked);
        const ProgramReport &report = calm.facts.report;
        if (search.caller) {
            checked.call = search.caller->call;
            calm = runner.begin(checked, task);
        } else if (report.jobSource == JobSource::Scenario && !report.error && !report.hitBound) {
            subject.obstacle = Tr::tr("It starts no work. %1").arg(failureText(search.failure));
            subject.needsCall = true;
            return subject;
        }
    }
    takeOwnLimit();
    subject.obstacle = obstacleOf(calm);
    if (const int own = limitWrittenIn(program, calm, runner);
        own != 0 && own != runner.task().limit && own < calm.task.jobs) {
        subject.notes.push_back(
            {"own_limit", 0,
             Tr::tr("It keeps to a limit of its own, %1, and was checked against %2.")
                 .arg(formatCount(own), formatCount(runner.task().limit))
                 .toStdString()});
    }
    return subject;
}

} // namespace qs
