#include "watch_scenario.h"

#include "format.h"
#include "variants.h"

namespace qs {

Scenario defaultServeScenario()
{
    Scenario scenario;
    scenario.server.serviceMs = Distribution::uniform(0, 5000);
    scenario.server.errorRate = 0.2;
    return scenario;
}

Scenario scenarioOfWatch(const Scenario &settings)
{
    Scenario watched{.name = Tr::tr("Watching my client").toStdString(),
                     .seed = settings.seed,
                     .balancer = settings.balancer};
    copyServers(settings, watched);
    std::ranges::copy_if(settings.commands, std::back_inserter(watched.commands),
                         &Command::as<SetServer>);
    return watched;
}

void noteDoubtsOfWatch(Scenario &scenario, QStringList doubts, Time end)
{
    const std::size_t obeyed = scenario.commandsUpTo(end).size();
    if (const std::size_t left = scenario.commands.size() - obeyed; left > 0) {
        doubts << plural(
                      static_cast<std::int64_t>(left),
                      Tr::tr("The last request ended at %2, before the timed command at %3."),
                      Tr::tr(
                          "The last request ended at %2, before the %1 timed commands from %3 on."))
                      .arg(formatTime(end), formatTime(scenario.commands[obeyed].at));
    }
    for (const QString &doubt : doubts)
        scenario.measured.doubts.push_back(doubt.toStdString());
}

} // namespace qs
