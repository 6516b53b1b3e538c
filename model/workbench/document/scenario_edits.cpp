#include "scenario_edits.h"

#include "strategies.h"

namespace qs {

// A section such as the rate is always set whole, as a file would give it.
SetServer serverAction(ServerSettings server, const Field<ServerSettings> &field,
                       const FieldValue &value)
{
    field.set(server, value);
    SetServer set;
    for (const Field<ServerSettings> &each : serverFields()) {
        if (&each == &field || (!field.section().empty() && each.section() == field.section()))
            addToChange(set.change, each, each.get(server));
    }
    return set;
}

bool isSetting(const Action &action)
{
    return std::holds_alternative<SetLimit>(action) || std::holds_alternative<SetServer>(action);
}

bool setSameThing(const Action &first, const Action &second)
{
    const auto *one = std::get_if<SetServer>(&first);
    const auto *other = std::get_if<SetServer>(&second);
    if (one == nullptr || other == nullptr)
        return std::holds_alternative<SetLimit>(first) && std::holds_alternative<SetLimit>(second);
    const bool meet = !other->change.only || one->change.isFor(*other->change.only);
    return meet && std::ranges::any_of(serverFields(), [&](const Field<ServerSettings> &field) {
               return one->change.sets(field.member) && other->change.sets(field.member);
           });
}

void applyFromStart(Scenario &scenario, const Action &action)
{
    if (const auto *set = std::get_if<SetServer>(&action))
        scenario.changeServers(set->change);
    if (const auto *set = std::get_if<SetLimit>(&action)) {
        scenario.client.limit = set->limit;
        if (strategyOf(scenario.client).lendsObjects)
            scenario.client.pool.min = std::min(scenario.client.pool.min, set->limit);
    }
}

Scenario withSettingsOf(Time moment, Scenario scenario)
{
    applyFromStart(scenario, SetLimit{scenario.limitAt(moment)});
    for (const Command &command : scenario.commandsUpTo(moment)) {
        const auto *set = command.as<SetServer>();
        if (set == nullptr)
            continue;
        scenario.changeServers(set->change);
        // A command to all servers overrules what any has of its own.
        for (ServerChange &own : scenario.serverDifferences) {
            if (!set->change.only && !own.isEmpty())
                own.merge(set->change);
        }
    }
    std::erase_if(scenario.commands,
                  [](const Command &command) { return isSetting(command.action); });
    return scenario;
}

void addCommand(Scenario &scenario, const Command &command)
{
    const std::span<const Command> earlier = scenario.commandsUpTo(command.at);
    const bool replaces = !earlier.empty() && earlier.back().at == command.at
                          && command.as<SetLimit>() != nullptr
                          && earlier.back().as<SetLimit>() != nullptr;
    if (replaces)
        scenario.commands[earlier.size() - 1] = command;
    else
        scenario.insert(command);
}

void eraseCommand(Scenario &scenario, std::size_t index)
{
    std::vector<Command> later(scenario.commands.begin() + static_cast<std::ptrdiff_t>(index) + 1,
                               scenario.commands.end());
    const auto *added = scenario.commands.at(index).as<AddJobs>();
    const std::int64_t lost = added != nullptr ? added->group.count : 0;
    scenario.commands.resize(index);
    const std::int64_t before = scenario.jobCount();
    for (Command &command : later) {
        const std::int64_t job = number(command.job());
        if (job > before + lost)
            command.setJob(jobAt(job - 1 - lost));
        if (job <= before || job > before + lost)
            scenario.commands.push_back(std::move(command));
    }
}

bool differOnlyInCommands(Scenario first, Scenario second)
{
    first.commands.clear();
    second.commands.clear();
    return first == second;
}

void fitToStrategy(Scenario &scenario)
{
    ClientSettings &client = scenario.client;
    if (!strategyOf(client).takesFaults)
        client.fault = Fault::None;
    if (!strategyOf(client).needsLimit)
        return;
    if (client.limit == kUnlimited)
        client.limit = kUsualLimit;
    client.pool.min = std::min(client.pool.min, client.limit);
    for (Command &command : scenario.commands) {
        if (auto *set = std::get_if<SetLimit>(&command.action);
            set != nullptr && set->limit == kUnlimited)
            set->limit = kUsualLimit;
    }
}

} // namespace qs
