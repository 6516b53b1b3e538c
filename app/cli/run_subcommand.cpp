#include "live_run.h"
#include "run_report.h"
#include "simulator.h"

namespace qs {
namespace {

Exit runScenario(const QCommandLineParser &arguments)
{
    const QString source =
        operands(arguments, 1, 1, Tr::tr("one scenario: a file, a preset's name, or -")).first();
    const auto scenario = std::make_shared<Scenario>(scenarioToRun(source, arguments));
    const bool live = isSet(arguments, "live");
    RunReport report(arguments, RunReport::outputsOf(arguments, inputsOfRun(source, arguments)),
                     scenario, live);
    Simulator simulator(isSet(arguments, "record") ? LineMarks::On : LineMarks::Off);
    const RunBounds bounds = report.bounds();
    const ScenarioFollower follower = [&](const auto &changed) { report.setScenario(changed); };
    if (live) {
        const Simulator::Start start = simulator.startLive(*scenario, bounds, follower);
        report.finish(runLive(start.scenario, report.sinks(), bounds, start.makeCaller));
    } else {
        report.finish(simulator.run(*scenario, report.sinks(), bounds, follower));
    }
    return report.exitCode(Exit::Ran);
}

} // namespace

Subcommand runSubcommand()
{
    const QList<Option> own{
        flagOption("live", Tr::tr("Send real HTTP to the embedded server, in real time.")),
        codeOption(), callOption()};
    return {QStringLiteral("run"), Tr::tr("SCENARIO [options]"),
            Tr::tr("Run a scenario file or a preset, and print its summary."),
            own + overrideOptions() + RunReport::options(), runScenario};
}

} // namespace qs
