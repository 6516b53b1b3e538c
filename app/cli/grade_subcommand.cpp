#include "console.h"
#include "format.h"
#include "outputs.h"
#include "platform.h"
#include "program_trials.h"
#include "recording.h"
#include "scenario_writer.h"
#include "schedules.h"
#include "simulator.h"
#include "subcommand.h"
#include "trial.h"
#include "verdict.h"

#include <QFileInfo>

namespace qs {
namespace {

/// `more` has further fields for the JSON, and `remark` stands after the table.
void printChecks(const std::vector<Check> &checks, bool passed, bool asJson,
                 const Json &more = Json::object(), const QString &remark = {})
{
    if (asJson) {
        Json json{{"passed", passed}};
        for (const Check &check : checks)
            json["checks"][check.name] = {{"passed", check.passed},
                                          {"detail", check.detail.toStdString()}};
        json.update(more);
        printJson(json);
        return;
    }
    Rows rows;
    for (const Check &check : checks)
        rows.append({check.passed ? Tr::tr("pass") : Tr::tr("FAIL"), QLatin1String(check.name),
                     check.detail});
    printResult(tabulate(rows) + remark
                + (passed ? Tr::tr("\nThe limiter passed.\n")
                   : platform::wasInterrupted()
                       ? Tr::tr("\nThe check was interrupted, so there is no verdict.\n")
                       : Tr::tr("\nThe limiter did not pass.\n")));
}

QStringList filesAmong(QStringList words)
{
    words.removeIf([](const QString &word) { return !QFileInfo::exists(word); });
    return words;
}

Exit gradeProgram(const QCommandLineParser &arguments, const GradedTask &task)
{
    operands(arguments, 0, 0, Tr::tr("either --code or a command"));
    if (isSet(arguments, "timeout-ms"))
        throw InputError(Tr::tr("--timeout-ms is for a command; a program runs in virtual time"));
    const int runs = wholeNumberOf(arguments, "runs", 1, 1'000'000).value_or(kUsualTrialRuns);
    const Program program = loadProgram(valueOf(arguments, "code"));
    Outputs outputs(arguments, {{"record", FileFormat::Recording}}, {valueOf(arguments, "code")});
    ProgressBar bar;
    const ProgramVerdict verdict =
        tryProgram(program, task, runs, bar.follower(Tr::tr("checking")));
    bar.erase();

    Scenario shown = scenarioOfSchedule(scheduleNumber(0, task), task);
    Json more{{"runs", verdict.runs}};
    QString remark;
    if (verdict.counterexample) {
        shown = verdict.counterexample->scenario;
        shown.program.reset();
        more["counterexample"] = scenarioToJson(shown);
        remark = u'\n' + QString::fromStdString(shown.description) + u'\n';
    }
    shown.program = program;
    outputs.write("record", [&](QIODevice &file) {
        Trace trace(std::make_shared<Scenario>(shown));
        const RunEnd end = Simulator(LineMarks::On).run(shown, {&trace});
        writeRecording(file, trace, end, false);
    });
    printChecks(verdict.checks, verdict.passed(), isSet(arguments, "json"), more, remark);
    return outputs.exitCode(verdict.passed() ? Exit::Ran : Exit::Failed);
}

Exit grade(const QCommandLineParser &arguments)
{
    const auto limit = wholeNumberOf(arguments, "limit", 1, kMaxLiveConnections);
    const auto jobs = wholeNumberOf(arguments, "jobs", 1, kMaxGradedJobs);
    if (!limit || !jobs)
        throw InputError(Tr::tr("expected --limit N and --jobs M"));
    const GradedTask task{*limit, *jobs, isSet(arguments, "ordered")};
    if (isSet(arguments, "code"))
        return gradeProgram(arguments, task);
    if (isSet(arguments, "runs"))
        throw InputError(Tr::tr("--runs is for --code; a command runs once, in real time"));
    TrialSettings settings{
        task, operands(arguments, 1, kUnlimited, Tr::tr("the command to grade, after --"))};
    if (const auto ms = wholeNumberOf(arguments, "timeout-ms", 1, kUnlimited))
        settings.patience = std::chrono::milliseconds(*ms);
    Outputs outputs(arguments, {{"record", FileFormat::Recording}}, filesAmong(settings.command));
    settings.interrupt = &platform::interruptFlag();

    ProgressBar bar;
    settings.onProgress = [&](int asked) {
        if (bar.isDue()) {
            bar.draw(static_cast<double>(asked) / settings.task.jobs,
                     Tr::tr("%1 of %2 requested")
                         .arg(formatCount(asked), formatCount(settings.task.jobs)));
        }
    };
    const TrialResult result = runTrial(settings);
    bar.erase();

    if (result.timeline.ending == Ending::Interrupted)
        outputs.markAsPartial();
    outputs.write("record",
                  [&](QIODevice &file) { writeRecording(file, result.trace, result.end, true); });
    const std::vector<Check> checks = judge(settings.task, result.timeline);
    printChecks(checks, allPassed(checks), isSet(arguments, "json"));
    return outputs.exitCode(allPassed(checks) ? Exit::Ran : Exit::Failed);
}

} // namespace

Subcommand gradeSubcommand()
{
    return {
        QStringLiteral("grade"),
        Tr::tr("--limit N --jobs M [options] (--code FILE | -- COMMAND...)"),
        Tr::tr("Test a limiter of your own, in any language."),
        {valueOption("limit", "N",
                     Tr::tr("The most requests that may be in flight; the command gets it as "
                            "QUEUESCOPE_LIMIT.")),
         valueOption(
             "jobs", "M",
             Tr::tr(
                 "The command must request QUEUESCOPE_URL/1 to /M; it gets M as QUEUESCOPE_JOBS.")),
         flagOption("ordered",
                    Tr::tr("It must also print the bodies, one per line, in input order.")),
         valueOption(
             "timeout-ms", "T",
             Tr::tr(
                 "End a command that has had no request in flight for this long. Default: 10000.")),
         valueOption("record", "FILE", Tr::tr("Write a recording, which the window replays.")),
         Outputs::forceOption(), codeOption(),
         valueOption("runs", "N", Tr::tr("With --code: try this many schedules. Default: 300.")),
         jsonOption()},
        grade};
}

} // namespace qs
