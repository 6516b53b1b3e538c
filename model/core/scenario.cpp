#include "scenario.h"

#include <algorithm>
#include <span>

namespace qs {
namespace {

std::span<const Command> commandsUpTo(const std::vector<Command> &commands, Time moment)
{
    return {commands.begin(), std::ranges::upper_bound(commands, moment, {}, &Command::at)};
}

} // namespace

Time ClientSettings::queueTimeout() const
{
    constexpr Time kPoolDefault = std::chrono::seconds(30);
    return queue.timeout.value_or(strategy == Strategy::Pool ? kPoolDefault : kNever);
}

int ClientSettings::tasksAlive(int open, int holding, int currentLimit) const
{
    if (spawn == Spawn::Eager)
        return open;
    if (spawn == Spawn::Workers && currentLimit != kUnlimited)
        return std::max(currentLimit, holding);
    return holding;
}

void ServerChange::applyTo(ServerSettings &server) const
{
    for (const auto &[path, set] : setters)
        set(server);
}

std::int64_t Scenario::jobCount(Time moment) const
{
    std::int64_t count = 0;
    for (const JobGroup &group : jobs)
        count += group.count;
    for (const Command &command : commandsUpTo(commands, moment))
        count += command.verb == Verb::Add ? command.jobs.count : 0;
    return count;
}

ServerSettings Scenario::serverAt(Time moment) const
{
    ServerSettings settings = server;
    for (const Command &command : commandsUpTo(commands, moment))
        command.server.applyTo(settings);
    return settings;
}

int Scenario::limitAt(Time moment) const
{
    int limit = client.limit;
    for (const Command &command : commandsUpTo(commands, moment))
        limit = command.verb == Verb::SetLimit ? command.limit : limit;
    return limit;
}

bool Scenario::isHeldAt(Time moment) const
{
    bool held = false;
    for (const Command &command : commandsUpTo(commands, moment))
        held = command.verb == Verb::Hold || (held && command.verb != Verb::Resume);
    return held;
}

void Scenario::insert(Command command)
{
    const auto place = commands.begin() + std::ssize(commandsUpTo(commands, command.at));
    if (command.verb == Verb::Add) {
        const std::int64_t existing = jobCount(command.at);
        for (auto later = place; later != commands.end(); ++later) {
            if (number(later->job) > existing)
                later->job = jobAt(indexOf(later->job) + command.jobs.count);
        }
    }
    commands.insert(place, std::move(command));
}

} // namespace qs
