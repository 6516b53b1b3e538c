#include "timed_events.h"

#include "command_text.h"
#include "field.h"
#include "names.h"

#include <cmath>
#include <numeric>

namespace qs {
namespace {

bool takesBack(const SetServer &later, const SetServer &earlier, const ServerSettings &before)
{
    return later.change.only == earlier.change.only
           && std::ranges::all_of(serverFields(), [&](const Field<ServerSettings> &field) {
                  return later.change.sets(field.member) == earlier.change.sets(field.member)
                         && (!later.change.sets(field.member)
                             || field.get(later.change.values()) == field.get(before));
              });
}

std::optional<std::size_t> endingOf(const Scenario &scenario, std::span<const Command> commands,
                                    std::size_t first)
{
    const auto *set = commands[first].as<SetServer>();
    if (set == nullptr && commands[first].as<HoldQueue>() == nullptr)
        return {};
    // Only the next command of its kind can end it.
    for (std::size_t next = first + 1; next < commands.size(); ++next) {
        if (set == nullptr && commands[next].as<ResumeQueue>() != nullptr)
            return next;
        if (set == nullptr && commands[next].as<HoldQueue>() != nullptr)
            return {};
        const auto *later = commands[next].as<SetServer>();
        if (set == nullptr || later == nullptr || later->change.only != set->change.only
            || std::ranges::none_of(serverFields(), [&](const Field<ServerSettings> &field) {
                   return set->change.sets(field.member) && later->change.sets(field.member);
               }))
            continue;
        const Time justBefore = commands[first].at - Time(1);
        const ServerSettings before = set->change.only
                                          ? scenario.serverAt(justBefore, *set->change.only)
                                          : scenario.sharedServerAt(justBefore);
        return takesBack(*later, *set, before) ? std::optional(next) : std::nullopt;
    }
    return {};
}

void nameSpan(TimedEvent &event, const Scenario &scenario)
{
    const Command &command = scenario.commands[event.command];
    const auto *set = command.as<SetServer>();
    event.isOutage = set != nullptr && set->change.values().down;
    if (command.as<HoldQueue>() != nullptr)
        event.label = Tr::tr("queue held");
    else if (event.isOutage)
        event.label = set->change.only ? Tr::tr("outage of %1").arg(serverName(*set->change.only))
                                       : Tr::tr("outage");
    else if (set != nullptr && !set->change.only && set->change.sets(&ServerSettings::speed)
             && set->change.values().speed < scenario.sharedServerAt(command.at - Time(1)).speed)
        event.label =
            Tr::tr("server slowed to %1%").arg(formatNumber(100 * set->change.values().speed, 1));
}

} // namespace

QString TimedEvent::text() const
{
    return to ? Tr::tr("%1, from %2 to %3").arg(label, formatTime(from), formatTime(*to))
              : Tr::tr("%1, at %2").arg(label, formatTime(from));
}

Time meanGapOf(const JobGroup &group)
{
    constexpr double kDeviationsToP99 = 2.3263;
    const Distribution &gap = group.gapMs;
    const std::vector<double> &list = gap.list.values();
    switch (gap.kind) {
    case Distribution::Kind::Uniform:
        return fromMs((gap.first + gap.second) / 2);
    case Distribution::Kind::List:
        return fromMs(std::reduce(list.begin(), list.end()) / static_cast<double>(list.size()));
    case Distribution::Kind::Lognormal:
        return fromMs(std::min(
            gap.second,
            gap.first
                * std::exp(std::pow(std::log(gap.second / gap.first) / kDeviationsToP99, 2) / 2)));
    default:
        return fromMs(gap.first);
    }
}

std::vector<TimedEvent> timedEventsOf(const Scenario &scenario)
{
    if (scenario.hidesServer)
        return {};
    const auto commands =
        std::span(scenario.commands).first(std::min(scenario.commands.size(), kMaxCommandsShown));
    std::vector<TimedEvent> events;
    std::vector<bool> isEnding(commands.size());
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (isEnding[index])
            continue;
        const Command &command = commands[index];
        TimedEvent &event =
            events.emplace_back(TimedEvent{actionText(command.action), command.at, {}, index});
        if (const auto *added = command.as<AddJobs>()) {
            const JobGroup &group = added->group;
            event.from += group.at;
            if (const double ms = toMs(meanGapOf(group)) * group.count; ms > 0 && !group.thinkMs) {
                event.to = event.from + fromMs(std::min(ms, momentRange().max));
                event.label =
                    plural(group.count, Tr::tr("spike of 1 job"), Tr::tr("spike of %1 jobs"));
            }
        } else if (const std::optional<std::size_t> ending = endingOf(scenario, commands, index)) {
            isEnding[*ending] = true;
            event.ending = ending;
            event.to = commands[*ending].at;
            nameSpan(event, scenario);
        }
    }
    return events;
}

} // namespace qs
