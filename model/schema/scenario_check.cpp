#include "field_json.h"
#include "fields.h"
#include "scenario_reader.h"
#include "strategies.h"

#include <cmath>
#include <numeric>

// Whether fields that are each allowed fit together.

namespace qs {
namespace {

void checkLimit(const Scenario &scenario, int limit, const QString &place)
{
    if (limit == kUnlimited && strategyOf(scenario.client).needsLimit) {
        throw InputError(place, Tr::tr("the strategy \"%1\" needs a limit of 1 or more")
                                    .arg(QLatin1String(strategyOf(scenario.client).name)));
    }
}

void checkJobCount(std::int64_t count, const QString &place)
{
    if (count > kMaxJobs) {
        throw InputError(place, Tr::tr("%1 jobs in all are more than the limit of %2")
                                    .arg(formatCount(count), formatCount(kMaxJobs)));
    }
}

void checkAtMost(int value, int most, const FieldInfo &fieldOfMost, const QString &place)
{
    if (value > most) {
        throw InputError(place, Tr::tr("%1 is more than %2, which is %3")
                                    .arg(value)
                                    .arg(fieldOfMost.pathText())
                                    .arg(most));
    }
}

void checkGroup(const JobGroup &group, int clients, const QString &place)
{
    checkAtMost(group.client.value_or(1), clients, *fields::kClients,
                childPlace(place, fields::kGroupClient->path));
    if (group.thinkMs && group.gapMs != Distribution()) {
        throw InputError(childPlace(place, fields::kGroupThinkTime->path),
                         Tr::tr("cannot go with every_ms: a job arrives either by the clock or "
                                "after the one before it has ended"));
    }
}

void checkGroups(const Scenario &scenario)
{
    const Largest &largest = scenario.jobs.largest();
    if (largest.client <= scenario.clients && !largest.hasClosedLoop)
        return; // No need to read a million groups.
    std::size_t index = 0;
    for (const JobGroup &group : scenario.jobs) {
        if (group.client > scenario.clients || group.thinkMs)
            checkGroup(group, scenario.clients, QStringLiteral("jobs.%1").arg(index));
        ++index;
    }
}

// What happens to every client or server in one instant cannot be stopped halfway.
void checkFleetSize(const Scenario &scenario)
{
    constexpr std::int64_t kMaxObjects = 1'000'000;
    constexpr std::int64_t kMaxCommandDeliveries = 10'000'000;
    if (strategyOf(scenario.client).lendsObjects
        && std::int64_t{scenario.client.pool.min} * scenario.clients > kMaxObjects) {
        throw InputError(fields::kPoolMin->pathText(),
                         Tr::tr("the pools of all clients may keep at most %1 objects together")
                             .arg(formatCount(kMaxObjects)));
    }
    const int most = std::max(scenario.clients, scenario.servers);
    if (std::ssize(scenario.commands) * most > kMaxCommandDeliveries) {
        throw InputError(QStringLiteral("commands"),
                         Tr::tr("with %1 clients or servers there may be at most %2")
                             .arg(formatCount(most), formatCount(kMaxCommandDeliveries / most)));
    }
}

void checkParts(const Scenario &scenario)
{
    const PartSettings &parts = scenario.client.parts;
    if (!parts.isOn())
        return;
    if (scenario.client.hedge.isOn()) {
        throw InputError(fields::kPartSize->pathText(),
                         Tr::tr("cannot go with %1: a part is never hedged")
                             .arg(fields::kHedgeAfter->pathText()));
    }
    double largest = scenario.jobs.largest().sizeBytes;
    for (const Command &command : scenario.commands) {
        if (const auto *added = command.as<AddJobs>())
            largest = std::max(largest, added->group.sizeBytes.scale());
    }
    largest *= scenario.scale.size;
    if (largest > static_cast<double>(parts.size()) * kMaxParts) {
        throw InputError(fields::kPartSize->pathText(),
                         Tr::tr("a body of %1 would have more than the limit of %2 parts; make "
                                "them at least %3 bytes")
                             .arg(formatBytes(largest), formatCount(kMaxParts),
                                  formatCount(std::llround(std::ceil(largest / kMaxParts)))));
    }
}

// In order of time, whatever their order in the list, which is what an error must name.
void checkCommands(const Scenario &scenario, std::int64_t jobs)
{
    const std::vector<Command> &commands = scenario.commands;
    std::vector<std::size_t> order(commands.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return commands[index].at; });
    for (const std::size_t index : order) {
        const Command &command = commands[index];
        const auto place = [index](const char *field) {
            return QStringLiteral("commands.%1.%2").arg(index).arg(QLatin1String(field));
        };
        if (const auto *set = command.as<SetLimit>())
            checkLimit(scenario, set->limit, place("limit"));
        if (const auto *added = command.as<AddJobs>()) {
            checkJobCount(jobs += added->group.count,
                          childPlace(place("jobs"), fields::kGroupCount->path));
            checkGroup(added->group, scenario.clients, place("jobs"));
        }
        if (const auto *set = command.as<SetServer>())
            checkAtMost(static_cast<int>(set->change.only.value_or(0)) + 1, scenario.servers,
                        *fields::kServers, place("index"));
        if (number(command.job()) > jobs) {
            throw InputError(place("job"),
                             Tr::tr("there is no job %1 at that time; %2")
                                 .arg(number(command.job()))
                                 .arg(jobs == 0 ? Tr::tr("there are none")
                                                : Tr::tr("the ids go from 1 to %1").arg(jobs)));
        }
    }
}

} // namespace

void checkScenario(const Scenario &scenario)
{
    const ClientSettings &client = scenario.client;
    checkLimit(scenario, client.limit, fields::kLimit->pathText());
    if (strategyOf(client).lendsObjects)
        checkAtMost(client.pool.min, client.limit, *fields::kLimit, fields::kPoolMin->pathText());
    checkAtMost(client.adaptive.min, client.adaptive.max, *fields::kAdaptiveMax,
                fields::kAdaptiveMin->pathText());
    if (client.breaker.isOn())
        checkAtMost(client.breaker.failures, client.breaker.window.value_or(kUnlimited),
                    *fields::kBreakerWindow, fields::kBreakerFailures->pathText());
    if (client.fault != Fault::None && !strategyOf(client).takesFaults) {
        throw InputError(fields::kFault->pathText(),
                         Tr::tr("a deliberate fault needs the strategy \"window\", not \"%1\"")
                             .arg(QLatin1String(strategyOf(scenario.client).name)));
    }

    if (scenario.network.dropEvery != kNever && !scenario.network.uplinkBytesPerSecond) {
        throw InputError(fields::kLineDrops->pathText(),
                         Tr::tr("needs %1: without it, sending a body takes no time")
                             .arg(fields::kUplinkSpeed->pathText()));
    }
    checkParts(scenario);

    const auto jobs = static_cast<std::int64_t>(scenario.jobs.jobCount());
    checkJobCount(jobs, QStringLiteral("jobs"));
    checkGroups(scenario);
    checkFleetSize(scenario);
    checkCommands(scenario, jobs);
}

} // namespace qs
