#pragma once

#include "event.h"
#include "position.h"

#include <map>
#include <string>
#include <vector>

namespace qs {

/// What a trace knows of the inside of its program: the steps in which its tasks and threads ran,
/// and its variables. All of it is told as it was at the end of a step.
class StepLog
{
public:
    static constexpr std::size_t kMaxTextBytes = 120;

    struct Step
    {
        Time at{};
        Position end = 0; ///< Just past its last event.
        std::size_t task = 0;
        int line = 0; ///< At which it began; 0 if that is not known.
    };

    struct Task
    {
        std::size_t index = 0;
        std::string name;
        int ordinal = 0; ///< Among the tasks of that name, from 1; 0 if it is the only one.
        std::uint32_t thread = 0;
        TaskState state = TaskState::Ready;
        int line = 0;
        JobId job = JobId::None; ///< Whose answer it waits for.
        std::string own = {};    ///< Its local variables.
    };

    struct Variable
    {
        std::string name;
        std::string value;        ///< Empty while it does not exist.
        std::string before = {};  ///< Unless this is empty, it has just changed from that.
        std::string longest = {}; ///< Of its values in the whole run.
    };

    void record(Position position, const Event &event);

    const std::vector<Step> &steps() const { return m_steps; }
    /// The last one that has begun by then.
    std::optional<std::size_t> stepAt(Time moment) const;
    /// From this moment on, the program has taken steps that were not kept.
    Time cutAt() const { return m_cutAt; }
    /// In a run whose schedule the user chooses, at its end.
    Time nextTimer() const { return m_nextTimer; }

    /// Those that have not ended, and the step's own even if it has, in the order in which they
    /// began.
    std::vector<Task> tasksAfter(std::size_t step) const;
    /// Every one that the run has. What changed in steps `from` to `step` has just changed.
    std::vector<Variable> variablesAfter(std::size_t step, std::size_t from) const;

private:
    struct Move
    {
        std::size_t step = 0;
        TaskState state = TaskState::Ready;
        int line = 0;
        JobId job = JobId::None;
        int requests = 0;
        std::string own = {};
    };

    struct TaskHistory
    {
        std::string name;
        int ordinal = 0;
        std::uint32_t thread = 0;
        std::vector<Move> moves = {};
    };

    struct Value
    {
        std::size_t step = 0;
        std::string text;
    };

    struct VariableHistory
    {
        std::string name;
        std::size_t since = 0;
        std::vector<Value> values = {};
        std::string longest = {};
        bool isDropped = false;
    };

    void move(Position position, Time at, const TaskMoved &moved);
    std::size_t lastStep() const { return m_steps.empty() ? 0 : m_steps.size() - 1; }

    std::vector<Step> m_steps;
    std::vector<TaskHistory> m_tasks;
    std::map<std::string, int> m_tasksByName;
    std::vector<VariableHistory> m_variables;
    std::string m_text;
    Time m_cutAt = kNever;
    Time m_nextTimer = kNever;
};

} // namespace qs
