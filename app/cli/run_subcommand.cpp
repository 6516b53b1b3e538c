#include "diagnosis.h"
#include "endpoint_options.h"
#include "live_run.h"
#include "probe_report.h"
#include "races.h"
#include "run_against.h"
#include "run_report.h"
#include "simulator.h"
#include "summary_text.h"

namespace qs {
namespace {

Summary summaryBeside(const Scenario &scenario, const RunBounds &bounds)
{
    const Summary summary = simulatedSummary(scenario, bounds);
    if (summary.end.hitBound())
        throw InputError(boundText(summary.end, scenario));
    return summary;
}

void refuseOptions(const QCommandLineParser &arguments, const QList<Option> &options,
                   const QString &form)
{
    for (const Option &option : options) {
        if (arguments.isSet(option))
            throw InputError(form.arg(flagsOf(option).last()));
    }
}

Exit runAgainstServer(const QCommandLineParser &arguments, const QString &source)
{
    refuseOptions(arguments, {flagOption("live", {}), codeOption()},
                  Tr::tr("%1 cannot be used with --against"));
    const RequestPlan plan = requestPlanOf(
        arguments,
        isSet(arguments, "against") ? std::optional(valueOf(arguments, "against")) : std::nullopt);
    const Scenario scenario = scenarioToRun(source, arguments);
    RunReport report(arguments,
                     RunReport::outputsOf(arguments, inputsOfRun(source, arguments)
                                                         + inputsOfRequests(arguments, plan)),
                     std::make_shared<Scenario>(withoutModel(scenario)), true);
    report.setBeside({RunReport::Beside::Kind::Simulation,
                      {Tr::tr("measured"), Tr::tr("predicted")},
                      {summaryBeside(scenario, report.bounds())}});
    report.note(announceRun(scenario, plan));

    RequestSender sender(plan);
    std::set<Status> quoted;
    QObject::connect(&sender, &RequestSender::ended, [&](std::size_t, const HttpAnswer &answer) {
        if (!answer.message.isEmpty() && quoted.insert(answer.status).second)
            report.note(quotationOf(answer));
    });
    report.finish(runAgainst(scenario, sender, report.sinks(), report.bounds()));
    return report.exitCode(Exit::Ran);
}

RunReport::Beside otherVariants(const Variants &variants, const RunBounds &bounds)
{
    RunReport::Beside beside{RunReport::Beside::Kind::Alternatives, differences(variants), {}};
    for (const Scenario &variant : std::span(variants).subspan(1))
        beside.summaries.push_back(summaryBeside(variant, bounds));
    return beside;
}

RunEnd simulateProgram(Simulator &simulator, std::shared_ptr<const Scenario> scenario,
                       RunReport &report)
{
    RunDiagnoser diagnoser;
    std::vector<EventSink *> sinks = report.sinks();
    sinks.push_back(&diagnoser);
    const RunEnd end =
        simulator.run(Scenario(*scenario), sinks, report.bounds(),
                      [&](const auto &changed) { report.setScenario(scenario = changed); });
    if (const std::optional<Mistake> mistake =
            diagnoser.diagnose(*scenario, simulator.report(), end))
        report.note(mistakeText(*mistake));
    return end;
}

Exit runScenario(const QCommandLineParser &arguments)
{
    const QString source =
        operands(arguments, 1, 1, Tr::tr("one scenario: a file, a preset's name, or -")).first();
    if (isSet(arguments, "against") || isSet(arguments, "curl"))
        return runAgainstServer(arguments, source);
    refuseOptions(arguments, requestOptions(), Tr::tr("%1 is for --against"));
    const bool live = isSet(arguments, "live");
    const Variants variants = live || isSet(arguments, "code") || isSet(arguments, "call")
                                  ? Variants{scenarioToRun(source, arguments)}
                                  : variantsToRun(source, arguments);
    const auto scenario = std::make_shared<Scenario>(variants.front());
    RunReport report(arguments, RunReport::outputsOf(arguments, inputsOfRun(source, arguments)),
                     scenario, live);
    Simulator simulator(isSet(arguments, "record") ? LineMarks::On : LineMarks::Off);
    const RunBounds bounds = report.bounds();
    if (variants.size() > 1)
        report.setBeside(otherVariants(variants, bounds));
    const ScenarioFollower follower = [&](const auto &changed) { report.setScenario(changed); };
    if (live) {
        const Simulator::Start start = simulator.startLive(*scenario, bounds, follower);
        report.finish(runLive(start.scenario, report.sinks(), bounds, start.makeCaller));
    } else if (scenario->program) {
        report.finish(simulateProgram(simulator, scenario, report));
    } else {
        report.finish(simulator.run(*scenario, report.sinks(), bounds));
    }
    return report.exitCode(Exit::Ran);
}

} // namespace

Subcommand runSubcommand()
{
    const QList<Option> own{
        flagOption("live", Tr::tr("Send real HTTP to the embedded server, in real time.")),
        codeOption(), callOption(),
        valueOption("against", "URL",
                    Tr::tr("Send the jobs to this real server, and print what was predicted beside "
                           "what is measured."))};
    return {QStringLiteral("run"), Tr::tr("SCENARIO [options]"),
            Tr::tr("Run a scenario file or a preset, and print its summary."),
            own + overrideOptions() + RunReport::options() + requestOptions(), runScenario};
}

} // namespace qs
