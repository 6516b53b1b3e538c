#include "event_edits.h"

#include "fields.h"
#include "scenario_edits.h"

namespace qs {
namespace {

/// The change, and at `to` the one that takes it back.
void addServerSpan(Scenario &scenario, const SetServer &set, Time from, Time to)
{
    const Time justBefore = from - Time(1);
    const ServerSettings before = set.change.only ? scenario.serverAt(justBefore, *set.change.only)
                                                  : scenario.sharedServerAt(justBefore);
    SetServer back;
    back.change.only = set.change.only;
    for (const Field<ServerSettings> &field : serverFields()) {
        if (set.change.sets(field.member))
            back.change.set(field.member, before);
    }
    scenario.insert({from, set});
    scenario.insert({to, back});
}

void addSpan(Scenario &scenario, const Action &action, Time from, Time to)
{
    if (const auto *set = std::get_if<SetServer>(&action)) {
        addServerSpan(scenario, *set, from, to);
    } else {
        scenario.insert({from, action});
        scenario.insert({to, ResumeQueue()});
    }
}

/// Like the scenario's own jobs, and a third as many.
JobGroup spikeFor(const Scenario &scenario, Time length)
{
    const auto model = std::ranges::find(scenario.jobs, false, &JobGroup::bypass);
    JobGroup spike = model == scenario.jobs.end() ? JobGroup() : *model;
    spike.name = Tr::tr("spike").toStdString();
    spike.count =
        static_cast<int>(std::clamp<std::int64_t>(scenario.jobCount(Time()) / 3, 5, 10'000));
    spike.at = Time();
    spike.thinkMs.reset();
    spike.gapMs = Distribution::fixed(toMs(std::max(Time(1), length / spike.count)));
    return spike;
}

} // namespace

void addEvent(Scenario &scenario, EventKind kind, Time from, Time to)
{
    const ServerSettings server = scenario.sharedServerAt(from);
    const auto changeServer = [&]<typename T>(FieldHandle<Scenario, T> field, const T &value) {
        addSpan(scenario, serverAction(server, *findServerField(field->path), field.wrap(value)),
                from, to);
    };
    switch (kind) {
    case EventKind::Outage:
        return changeServer(fields::kOutage, true);
    case EventKind::Slowdown:
        return changeServer(fields::kServerSpeed, server.speed / 4);
    case EventKind::Errors:
        return changeServer(fields::kErrorRate, server.errorRate < 0.5 ? 0.8 : 1.0);
    case EventKind::Spike:
        return scenario.insert({from, AddJobs{spikeFor(scenario, to - from)}});
    case EventKind::Hold:
        return addSpan(scenario, HoldQueue(), from, to);
    case EventKind::Limit: {
        const int limit = scenario.limitAt(from);
        return scenario.insert({from, SetLimit{limit > kUnlimited / 4 ? kUsualLimit : 2 * limit}});
    }
    case EventKind::CancelAll:
        return scenario.insert({from, CancelAll()});
    }
}

void reshapeEvent(Scenario &scenario, const TimedEvent &event, Action action, Time from, Time to)
{
    const Command old = scenario.commands.at(event.command);
    if (auto *added = std::get_if<AddJobs>(&action)) {
        JobGroup &group = added->group;
        group.at = Time();
        if (event.to && to - from != *event.to - event.from
            && group.count == old.as<AddJobs>()->group.count) {
            const double jobs = toMs(to - from) / toMs(meanGapOf(group));
            group.count = static_cast<int>(std::clamp<double>(std::round(jobs), 1, kMaxJobs));
        }
    }
    removeEvent(scenario, event);
    if (event.ending)
        addSpan(scenario, action, from, std::max(to, from + Time(1)));
    else
        scenario.insert({from, std::move(action)});
}

void removeEvent(Scenario &scenario, const TimedEvent &event)
{
    if (event.ending)
        eraseCommand(scenario, *event.ending);
    eraseCommand(scenario, event.command);
}

} // namespace qs
