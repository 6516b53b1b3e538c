#include "scenario.h"

#include <sstream>

namespace qs {

namespace {

// Beyond its last point a curve keeps its slope, but does not fall.
double stretchOnCurve(const LoadCurve &curve, double working)
{
    if (curve.size() == 1 || working <= curve.front().atOnce)
        return curve.front().stretch;
    const auto to =
        std::ranges::lower_bound(curve.begin(), curve.end() - 1, working, {}, &CurvePoint::atOnce);
    const CurvePoint &from = *(to - 1);
    const double slope = (to->stretch - from.stretch) / (to->atOnce - from.atOnce);
    return to->stretch
           + (working > to->atOnce ? std::max(slope, 0.0) : slope) * (working - to->atOnce);
}

} // namespace

double ServerSettings::stretch(double working) const
{
    const double sharing = cores ? std::max(1.0, working / *cores) : 1;
    return sharing * (1 + contention * std::max(0.0, working - cores.value_or(1)))
           * (curve.empty() ? 1 : stretchOnCurve(curve, working));
}

std::span<const Command> Scenario::commandsUpTo(Time moment) const
{
    return {commands.begin(), std::ranges::upper_bound(commands, moment, {}, &Command::at)};
}

std::int64_t Scenario::jobCount(Time moment) const
{
    auto count = static_cast<std::int64_t>(jobs.jobCount());
    for (const Command &command : commandsUpTo(moment)) {
        if (const auto *added = command.as<AddJobs>())
            count += added->group.count;
    }
    return count;
}

ServerSettings Scenario::serverAtStart(std::uint32_t index) const
{
    ServerSettings settings = server;
    if (index < serverDifferences.size())
        serverDifferences[index].applyTo(settings);
    return settings;
}

ServerSettings Scenario::serverAt(Time moment, std::uint32_t index) const
{
    ServerSettings settings = serverAtStart(index);
    for (const Command &command : commandsUpTo(moment)) {
        if (const auto *set = command.as<SetServer>(); set != nullptr && set->change.isFor(index))
            set->change.applyTo(settings);
    }
    return settings;
}

ServerSettings Scenario::sharedServerAt(Time moment) const
{
    return serverAt(moment, kMaxServers); // No server has this index.
}

void Scenario::setServerCount(int count)
{
    servers = count;
    while (!serverDifferences.empty()
           && (std::ssize(serverDifferences) > count || serverDifferences.back().isEmpty()))
        serverDifferences.pop_back();
}

void Scenario::changeServers(const ServerChange &change)
{
    if (!change.only) {
        change.applyTo(server);
        return;
    }
    serverDifferences.resize(std::max<std::size_t>(serverDifferences.size(), *change.only + 1));
    serverDifferences[*change.only].merge(change);
    setServerCount(servers);
}

int Scenario::limitAt(Time moment) const
{
    int limit = client.limit;
    for (const Command &command : commandsUpTo(moment)) {
        if (const auto *set = command.as<SetLimit>())
            limit = set->limit;
    }
    return limit;
}

bool Scenario::isHeldAt(Time moment) const
{
    bool held = false;
    for (const Command &command : commandsUpTo(moment))
        held = command.as<HoldQueue>() != nullptr || (held && command.as<ResumeQueue>() == nullptr);
    return held;
}

void Scenario::insert(Command command)
{
    const auto place = commands.begin() + std::ssize(commandsUpTo(command.at));
    if (const auto *added = command.as<AddJobs>()) {
        const std::int64_t existing = jobCount(command.at);
        for (auto later = place; later != commands.end(); ++later) {
            if (number(later->job()) > existing)
                later->setJob(jobAt(indexOf(later->job()) + added->group.count));
        }
    }
    commands.insert(place, std::move(command));
}

std::string ServerSettings::loadFacts() const
{
    std::ostringstream facts;
    facts.imbue(std::locale::classic());
    if (capacity != kUnlimited)
        facts << "capacity " << capacity
              << (queue == kUnlimited ? "+any" : '+' + std::to_string(queue)) << ", ";
    if (rate.isOn())
        facts << "rate " << rate.count << '/' << toMs(rate.per) << ", ";
    if (cores)
        facts << "cores " << *cores << ", ";
    for (const CurvePoint &point : curve)
        facts << point.stretch << " at " << point.atOnce << ", ";
    facts << "contention " << contention << ", speed " << speed;
    return facts.str();
}

Scenario asItRuns(Scenario scenario)
{
    if (!scenario.program || scenario.program->permit == 0) {
        scenario.program.reset();
        return scenario;
    }
    scenario.client = {.limit = scenario.client.limit};
    std::erase_if(scenario.commands, [](const Command &command) {
        return command.as<SetServer>() == nullptr && command.as<AddJobs>() == nullptr;
    });
    return scenario;
}

} // namespace qs
