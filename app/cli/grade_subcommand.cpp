#include "console.h"
#include "format.h"
#include "outputs.h"
#include "platform.h"
#include "program_trials.h"
#include "recording.h"
#include "scenario_writer.h"
#include "simulator.h"
#include "subcommand.h"
#include "trial.h"
#include "verdict.h"

#include <QFileInfo>

namespace qs {
namespace {

Json checksToJson(const std::vector<Check> &checks, bool passed)
{
    Json json{{"passed", passed}};
    for (const Check &check : checks) {
        json["checks"][check.name] = {{"passed", check.passed && check.wasTested},
                                      {"detail", check.detail.toStdString()}};
    }
    return json;
}

QString tableOfChecks(const std::vector<Check> &checks)
{
    Rows rows;
    for (const Check &check : checks) {
        rows.append({!check.wasTested ? QStringLiteral("-")
                     : check.passed   ? Tr::tr("pass")
                                      : Tr::tr("FAIL"),
                     QLatin1String(check.name), check.detail});
    }
    return tabulate(rows);
}

QString conclusion(bool passed)
{
    return passed ? Tr::tr("\nThe limiter passed.\n")
           : platform::wasInterrupted()
               ? Tr::tr("\nThe check was interrupted, so there is no verdict.\n")
               : Tr::tr("\nThe limiter did not pass.\n");
}

Json verdictToJson(const ProgramVerdict &verdict)
{
    Json json = checksToJson(verdict.checks, verdict.passed());
    json["runs"] = verdict.runs;
    json["tried"] = verdict.tried.toStdString();
    json["notes"] = Json::array();
    for (const protocol::Note &note : verdict.notes)
        json["notes"].push_back({{"kind", note.kind},
                                 {"line", note.line > 0 ? Json(note.line) : Json()},
                                 {"text", note.text}});
    json["mistake"] = Json();
    if (const std::optional<Mistake> &mistake = verdict.mistake) {
        json["mistake"] = {{"kind", mistake->kind},
                           {"line", mistake->line > 0 ? Json(mistake->line) : Json()},
                           {"text", mistake->text.toStdString()}};
    }
    if (verdict.caller) {
        json["call"] = verdict.caller->call;
        json["caller"] = verdict.caller->source;
    }
    if (!verdict.obstacle.isEmpty())
        json["no_verdict"] = verdict.obstacle.toStdString();
    if (verdict.counterexample) {
        Scenario shown = verdict.counterexample->scenario;
        shown.program.reset();
        json["counterexample"] = scenarioToJson(shown);
    }
    return json;
}

QString verdictText(const ProgramVerdict &verdict)
{
    QStringList paragraphs{verdict.tried};
    QStringList notes;
    for (const protocol::Note &note : verdict.notes)
        notes << noteText(note);
    paragraphs << notes.join(u'\n');
    if (verdict.counterexample)
        paragraphs << QString::fromStdString(verdict.counterexample->scenario.description);
    if (verdict.mistake)
        paragraphs << mistakeText(*verdict.mistake);
    QString text = tableOfChecks(verdict.checks);
    for (const QString &paragraph : paragraphs)
        text += paragraph.isEmpty() ? QString() : u'\n' + paragraph + u'\n';
    return text + conclusion(verdict.passed());
}

std::set<LimiterPolicy> policiesForbidden(const QCommandLineParser &arguments)
{
    std::set<LimiterPolicy> forbidden;
    for (const QString &word : valueOf(arguments, "forbid").split(u',', Qt::SkipEmptyParts)) {
        const auto *name = std::ranges::find(kPolicyNames, word.trimmed().toLower().toStdString());
        if (name == kPolicyNames.end())
            throw badOption(
                arguments, "forbid",
                Tr::tr("some of retries, timeouts, stopping and polling, with commas between"));
        forbidden.insert(static_cast<LimiterPolicy>(name - kPolicyNames.begin()));
    }
    return forbidden;
}

Exit gradeProgram(const QCommandLineParser &arguments, GradedTask task)
{
    operands(arguments, 0, 0, Tr::tr("either --code or a command"));
    if (isSet(arguments, "timeout-ms"))
        throw InputError(Tr::tr("--timeout-ms is for a command; a program runs in virtual time"));
    task.forbidden = policiesForbidden(arguments);
    const TrialOptions options{
        wholeNumberOf(arguments, "runs", 1, 1'000'000).value_or(kUsualTrialRuns),
        static_cast<std::uint64_t>(wholeNumberOf(arguments, "seed", 0, kUnlimited).value_or(1))};
    const Program program = programToRun(arguments);
    Outputs outputs(arguments, {{"record", FileFormat::Recording}}, {valueOf(arguments, "code")});
    ProgressBar bar;
    const ProgramVerdict verdict =
        tryProgram(program, task, options, bar.follower(Tr::tr("checking")));
    bar.erase();

    const bool hasVerdict = verdict.result != ProgramVerdict::Result::NoVerdict;
    if (hasVerdict) {
        outputs.write("record", [&](QIODevice &file) {
            Trace trace(std::make_shared<Scenario>(
                verdict.counterexample ? verdict.counterexample->scenario : verdict.firstRun));
            const RunEnd end = Simulator(LineMarks::On).run(trace);
            writeRecording(file, trace, end, false);
        });
    }
    if (isSet(arguments, "json"))
        printJson(verdictToJson(verdict));
    else if (hasVerdict)
        printResult(verdictText(verdict));
    if (!hasVerdict) {
        if (verdict.mistake)
            printNote(mistakeText(*verdict.mistake));
        throw InputError(
            Tr::tr("There is no verdict. %1%2")
                .arg(verdict.obstacle,
                     verdict.needsCall ? Tr::tr(
                         " Name the call with --call, such as --call 'pool(limit, items, task)'.")
                                       : QString()));
    }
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
    for (const char *option : {"runs", "seed", "call", "forbid"}) {
        if (isSet(arguments, option))
            throw InputError(Tr::tr("--%1 is for --code; a command runs once, in real time")
                                 .arg(QLatin1String(option)));
    }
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
    isSet(arguments, "json") ? printJson(checksToJson(checks, allPassed(checks)))
                             : printResult(tableOfChecks(checks) + conclusion(allPassed(checks)));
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
         Outputs::forceOption(), codeOption(), callOption(),
         valueOption("runs", "N", Tr::tr("With --code: try this many schedules. Default: 300.")),
         valueOption("seed", "N", Tr::tr("With --code: draw other schedules. Default: 1.")),
         valueOption("forbid", "POLICIES",
                     Tr::tr("With --code: fail these: retries, timeouts, stopping, polling.")),
         jsonOption()},
        grade};
}

} // namespace qs
