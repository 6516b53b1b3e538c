#pragma once

#include "event_edits.h"
#include "field_handle.h"
#include "workbench.h"

namespace qs {

/// Turns what the user does to a control into a step of the document, or into a command to their
/// upload or watch.
class Controller
{
public:
    explicit Controller(Workbench &bench) : m_bench(bench) {}

    Workbench &bench() const { return m_bench; }
    const Scenario &scenario() const { return m_bench.scenario(); }
    /// As it stands at the playhead.
    FieldValue value(const Field<Scenario> &field) const;
    bool isHeld() const { return !runsProgram() && scenario().isHeldAt(now()); }
    /// Of the client's settings, a program is told only the limit, and only at its start.
    bool runsProgram() const { return scenario().program && scenario().program->permit != 0; }
    /// Also in a recording.
    bool showsProgram() const
    {
        return runsProgram() || m_bench.view().source().scenario().program;
    }
    void useBuiltInClient();

    /// In mid-run, the limit and the server change from now on. All else starts the run again.
    void set(const Field<Scenario> &field, const FieldValue &value);
    void set(std::size_t group, const Field<JobGroup> &field, const FieldValue &value);
    /// The same two for one of several servers.
    FieldValue value(std::uint32_t server, const Field<ServerSettings> &field) const;
    void set(std::uint32_t server, const Field<ServerSettings> &field, const FieldValue &value);

    // The same for a field that the code names, with a value of exactly its type.
    template <typename T>
    T value(FieldHandle<Scenario, T> field) const
    {
        return field.unwrap(value(*field));
    }
    template <typename T>
    void set(FieldHandle<Scenario, T> field, const T &value)
    {
        set(*field, field.wrap(value));
    }
    template <typename T>
    void set(std::size_t group, FieldHandle<JobGroup, T> field, const T &value)
    {
        set(group, *field, field.wrap(value));
    }

    /// Changes the chosen variant. `step` completes "Undo ...". False if nothing has changed.
    bool edit(const QString &step, const std::function<void(Scenario &)> &change,
              Playback playback = Playback::FromStart, std::optional<Mode> mode = {});
    /// The same, but refused while the jobs on screen are not the document's.
    bool editJobs(const QString &step, const std::function<void(JobGroups &)> &change);
    void pickNewSeed();

    /// Gives a command now.
    void obey(const Action &action);
    /// More jobs like those of the first group.
    void addJobs(int count);
    /// From no limit, any step leads to a small one.
    void stepLimit(int step);

    bool canAddEvent(EventKind kind) const;
    /// For traffic that `takesEvents`: from now, or from the end of the event that is under way.
    void addEventToTraffic(EventKind kind);
    void removeCommand(std::size_t index);
    void clearCommands();
    /// The limit and the server as they were last set hold from the start, in place of the commands
    /// that set them.
    void keepFinalSettings();

private:
    Time now() const;
    int limitNow() const;
    bool holdsFromStart(const Action &action) const;
    void commandOutsideTraffic(const Command &command);
    bool isAllowed(const Scenario &scenario);

    Workbench &m_bench;
    std::optional<Scenario> m_restartedWith; ///< By the last change of a setting after a run.
};

} // namespace qs
