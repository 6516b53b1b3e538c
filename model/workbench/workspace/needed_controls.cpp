#include "needed_controls.h"

#include "presets.h"
#include "scenario_edits.h"
#include "strategies.h"

namespace qs {
namespace {

bool needsAdvancedSettings(const Scenario &scenario)
{
    // The first screen is made for the demo, so the demo's own settings count as defaults.
    static const Scenario demo = advancedSettingsOf(loadPreset(QStringLiteral("classic")));
    static const Scenario defaults = advancedSettingsOf({});
    const Scenario settings = advancedSettingsOf(withSettingsOf(kNever, scenario));
    const std::int64_t mostAtOnce = std::min<std::int64_t>(
        scenario.jobCount(), std::max(scenario.client.limit, scenario.limitAt(kNever)));
    return scenario.program || (settings != defaults && settings != demo)
           || mostAtOnce > scenario.network.connections;
}

} // namespace

Scenario advancedSettingsOf(const Scenario &scenario)
{
    const Scenario defaults;
    Scenario rest = scenario;
    rest.name.clear();
    rest.description.clear();
    rest.program.reset();
    rest.commands.clear();
    rest.client.limit = defaults.client.limit;
    rest.server.serviceMs = defaults.server.serviceMs;
    rest.server.errorRate = defaults.server.errorRate;

    JobGroup first = scenario.jobs.empty() ? JobGroup() : scenario.jobs.front();
    first.name.clear();
    first.count = 1;
    first.serviceMs.reset(); // The slider for the delay shows it.
    rest.jobs = {};
    rest.jobs.append(first);
    if (scenario.jobs.size() > 1)
        rest.jobs.append(scenario.jobs[1]);
    return rest;
}

ControlGroups controlsNeededBy(const Scenario &scenario)
{
    ControlGroups needed;
    needed.setFlag(ControlGroup::Settings, needsAdvancedSettings(scenario));
    needed.setFlag(ControlGroup::QueueButtons,
                   strategyOf(scenario.client).lendsObjects
                       || std::ranges::any_of(scenario.commands, [](const Command &command) {
                              return command.as<HoldQueue>() != nullptr;
                          }));
    // A server is measured in order to sweep it.
    needed.setFlag(ControlGroup::Sweep, scenario.measured != Measured());
    return needed;
}

} // namespace qs
