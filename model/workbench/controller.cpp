#include "controller.h"

#include "command_text.h"
#include "fields.h"
#include "scenario_edits.h"
#include "scenario_reader.h"
#include "strategies.h"

#include <QRandomGenerator>

namespace qs {

namespace {

QString changeOf(const FieldInfo &field)
{
    return Tr::tr("the change of “%1”").arg(field.label);
}

} // namespace

Time Controller::now() const
{
    return m_bench.momentOfControls();
}

int Controller::limitNow() const
{
    return runsProgram() ? scenario().client.limit : scenario().limitAt(now());
}

void Controller::useBuiltInClient()
{
    edit(Tr::tr("going back to the built-in client"),
         [](Scenario &changed) { changed.program.reset(); });
}

FieldValue Controller::value(const Field<Scenario> &field) const
{
    if (field.path == fields::kLimit->path)
        return fields::kLimit.wrap(limitNow());
    if (const Field<ServerSettings> *server = findServerField(field.path))
        return server->get(scenario().sharedServerAt(now()));
    return field.get(scenario());
}

void Controller::set(const Field<Scenario> &field, const FieldValue &value)
{
    if (value == this->value(field))
        return;
    if (field.path == fields::kLimit->path) {
        obey(SetLimit{fields::kLimit.unwrap(value)});
    } else if (const Field<ServerSettings> *server = findServerField(field.path)) {
        obey(serverAction(scenario().sharedServerAt(now()), *server, value));
    } else {
        edit(changeOf(field), [&](Scenario &changed) {
            field.set(changed, value);
            if (field.path == fields::kStrategy->path)
                fitToStrategy(changed);
        });
    }
}

void Controller::set(std::size_t group, const Field<JobGroup> &field, const FieldValue &value)
{
    editJobs(changeOf(field), [&](JobGroups &jobs) {
        if (jobs.empty())
            jobs.append({});
        JobGroup changed = jobs[group];
        field.set(changed, value);
        jobs.replace(group, changed);
    });
}

FieldValue Controller::value(std::uint32_t server, const Field<ServerSettings> &field) const
{
    return field.get(scenario().serverAt(now(), server));
}

void Controller::set(std::uint32_t server, const Field<ServerSettings> &field,
                     const FieldValue &value)
{
    SetServer action = serverAction(scenario().serverAt(now(), server), field, value);
    action.change.only = server;
    if (value != this->value(server, field))
        obey(action);
}

bool Controller::edit(const QString &step, const std::function<void(Scenario &)> &change,
                      Playback playback, std::optional<Mode> mode)
{
    if (m_bench.refusesChanges())
        return false;
    VariantSet variants = m_bench.document().variants();
    Scenario changed = variants.chosen();
    change(changed);
    variants.setChosen(changed);
    const std::size_t dropped = variants.dropCommandsForMissingJobs();
    if (variants.all() == m_bench.document().variants().all()) {
        emit m_bench.changed();
        return false;
    }
    if (!std::ranges::all_of(variants.all(),
                             [this](const Scenario &each) { return isAllowed(each); })
        || !m_bench.change(step, std::move(variants), playback, mode))
        return false;
    if (dropped > 0) {
        emit m_bench.noted(plural(static_cast<std::int64_t>(dropped),
                                  Tr::tr("1 timed command was about a job that is gone, and went "
                                         "with it. Undo brings both back."),
                                  Tr::tr("%1 timed commands were about jobs that are gone, and "
                                         "went with them. Undo brings all back.")));
    }
    return true;
}

bool Controller::editJobs(const QString &step, const std::function<void(JobGroups &)> &change)
{
    if (m_bench.showsDocument())
        return edit(step, [&](Scenario &changed) { change(changed.jobs); });
    m_bench.refuse(m_bench.source().texts().whyJobsAreFixed);
    return false;
}

void Controller::pickNewSeed()
{
    edit(Tr::tr("the new seed"), [](Scenario &changed) {
        constexpr std::uint32_t kShortSeeds = 99'999;
        changed.seed =
            (changed.seed + QRandomGenerator::global()->bounded(1U, kShortSeeds)) % kShortSeeds;
    });
}

void Controller::obey(const Action &action)
{
    if (m_bench.refusesChanges())
        return;
    const Command command{now(), action};
    const QString step = Tr::tr("“%1”").arg(actionText(action));
    if (!m_bench.showsDocument()) {
        commandOutsideTraffic(command);
    } else if (runsProgram() && command.as<SetServer>() == nullptr) {
        if (isSetting(action))
            edit(step, [&](Scenario &changed) { applyFromStart(changed, action); });
        else
            m_bench.refuse(Tr::tr("Your program is the client, so only it can do that."));
    } else if (holdsFromStart(action)) {
        const bool isAtStart = m_bench.view().takesCommands() && command.at == Time();
        edit(
            step, [&](Scenario &changed) { applyFromStart(changed, action); },
            isAtStart ? Playback::GoesOn : Playback::FromStart);
        m_restartedWith = isAtStart ? std::nullopt : std::optional(scenario());
    } else {
        Scenario changed = scenario();
        addCommand(changed, command);
        if (!isAllowed(changed))
            return;
        if (m_bench.view().isGrowing() && changed.jobCount() > kMaxLiveJobs) {
            m_bench.refuse(
                Tr::tr("A live run holds at most %1 jobs.").arg(formatCount(kMaxLiveJobs)));
            return;
        }
        VariantSet variants = m_bench.document().variants();
        variants.setChosen(changed);
        m_bench.addCommand(step, std::move(variants), command);
    }
}

// Before a run and after it there is no "from now on", so a setting is simply set. That is, unless
// an earlier command would overrule it.
bool Controller::holdsFromStart(const Action &action) const
{
    const ViewState &view = m_bench.view();
    const bool isOver =
        view.summary() != nullptr && view.summary()->end.reason == EndReason::Complete;
    const auto overrides = [&](const Command &earlier) {
        return setSameThing(earlier.action, action);
    };
    // The second of two clicks belongs with the first, though that has started the run again.
    constexpr double kSecondsToGoOn = 1.5;
    const bool goesOn = view.playhead().isMoving()
                        && toSeconds(now()) < kSecondsToGoOn * view.playhead().speed()
                        && m_restartedWith == scenario();
    return isSetting(action) && (now() == Time() || isOver || goesOn)
           && std::ranges::none_of(scenario().commandsUpTo(now()), overrides);
}

void Controller::commandOutsideTraffic(const Command &command)
{
    Source &traffic = m_bench.source();
    Scenario changed = scenario();
    changed.insert(command);
    if (!traffic.capabilities().seesServer && command.as<SetServer>() != nullptr)
        m_bench.refuse(Tr::tr(
            "That is a setting of the embedded server, and this traffic goes to a real one."));
    else if (!traffic.canObey())
        m_bench.refuse(Tr::tr("The traffic has stopped for good."));
    else if (isAllowed(changed)
             && (command.as<CancelAll>() == nullptr || m_bench.confirmEndOfTraffic()))
        traffic.obey(command);
}

bool Controller::isAllowed(const Scenario &scenario)
{
    try {
        checkScenario(scenario);
        return true;
    } catch (const InputError &error) {
        m_bench.refuse(error.message());
        return false;
    }
}

void Controller::addJobs(int count)
{
    const auto model = std::ranges::find(scenario().jobs, false, &JobGroup::bypass);
    JobGroup group = model == scenario().jobs.end() ? JobGroup() : *model;
    group.count = count;
    group.at = Time();
    obey(AddJobs{group});
}

void Controller::stepLimit(int step)
{
    const ViewState &view = m_bench.view();
    const bool adapts = !runsProgram() && strategyOf(scenario().client).movesLimit
                        && view.takesCommands() && view.position() > 0 && view.summary() == nullptr
                        && !m_bench.runs().isBusy();
    const int limit =
        adapts ? view.trace().client(0).count(Gauge::Limit, view.position()) : limitNow();
    const int next = limit == kUnlimited
                         ? kUsualLimit
                         : std::clamp(limit + step, 1, static_cast<int>(fields::kLimit->range.max));
    if (next != limit)
        obey(SetLimit{next});
}

bool Controller::canAddEvent(EventKind kind) const
{
    const bool needsJobs =
        kind == EventKind::Spike || kind == EventKind::Hold || kind == EventKind::CancelAll;
    return m_bench.showsDocument() || (m_bench.source().capabilities().takesEvents && !needsJobs);
}

void Controller::addEventToTraffic(EventKind kind)
{
    constexpr Time kLength = std::chrono::seconds(5);
    Time from = now();
    for (const TimedEvent &event : timedEventsOf(scenario())) {
        if (kind != EventKind::Limit && event.from <= from && event.to >= from)
            from = event.to.value_or(from) + std::chrono::milliseconds(1);
    }
    Scenario onlyEvent = withSettingsOf(from, scenario());
    addEvent(onlyEvent, kind, from, from + kLength);
    for (const Command &command : onlyEvent.commands)
        commandOutsideTraffic(command);
}

void Controller::removeCommand(std::size_t index)
{
    edit(
        Tr::tr("removing a timed command"),
        [index](Scenario &changed) { eraseCommand(changed, index); }, Playback::GoesOn);
}

void Controller::clearCommands()
{
    edit(Tr::tr("clearing the timed commands"),
         [](Scenario &changed) { changed.commands.clear(); });
}

void Controller::keepFinalSettings()
{
    edit(Tr::tr("starting with the last limit and server"),
         [](Scenario &changed) { changed = withSettingsOf(kNever, changed); });
}

} // namespace qs
