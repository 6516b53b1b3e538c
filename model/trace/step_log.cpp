#include "step_log.h"

#include <algorithm>
#include <utility>

namespace qs {
namespace {

/// Of entries that are in order of their steps: the last one by the end of that step, or null.
template <typename Entry>
const Entry *latestBy(const std::vector<Entry> &entries, std::size_t step)
{
    const auto later = std::ranges::upper_bound(entries, step, {}, &Entry::step);
    return later == entries.begin() ? nullptr : &*std::prev(later);
}

} // namespace

void StepLog::record(Position position, const Event &event)
{
    event.visit(
        [&](const TextGiven &piece) {
            if (m_text.size() < kMaxTextBytes)
                Printed{piece.bytes, piece.size}.appendTo(m_text);
        },
        [&](const TaskBegan &began) {
            m_tasks.push_back({m_text, ++m_tasksByName[m_text], began.thread});
        },
        [&](const TaskMoved &moved) { move(position, event.at, moved); },
        [&](const TaskRequested &request) {
            if (std::vector<Move> &moves = m_tasks[request.task].moves;
                !moves.empty() && moves.back().state != TaskState::Ended)
                moves.back().job = ++moves.back().requests == 1 ? request.job : JobId::None;
        },
        [&](const VariableFound &found) {
            m_variables.push_back({m_text, std::min<std::size_t>(found.sinceStep, lastStep())});
        },
        [&](const VariableSet &set) {
            VariableHistory &variable = m_variables[set.variable];
            variable.isDropped = variable.isDropped || set.isDropped;
            if (m_text.size() > variable.longest.size())
                variable.longest = m_text;
            variable.values.push_back(
                {variable.values.empty() ? variable.since : lastStep(), m_text});
        },
        [&](const StepsCut &) { m_cutAt = event.at; },
        [&](const TimerPending &timer) { m_nextTimer = timer.due; });
    if (!event.is<TextGiven>())
        m_text.clear();
}

void StepLog::move(Position position, Time at, const TaskMoved &moved)
{
    const int line = static_cast<int>(moved.line);
    if (moved.state == TaskState::Running)
        m_steps.push_back({at, position + 1, moved.task, line});
    std::vector<Move> &moves = m_tasks[moved.task].moves;
    Move next{.step = lastStep(), .state = moved.state, .line = line, .own = m_text};
    if (!moves.empty() && moves.back().state == TaskState::Running && !m_steps.empty()) {
        m_steps.back().end = position + 1;
        if (moved.state == TaskState::Waiting) {
            next.job = moves.back().job;
            next.requests = moves.back().requests;
        }
    } else if (!m_steps.empty() && at > m_steps.back().at) {
        ++next.step; // It was woken after that step, by something that has come later.
    }
    next.step = std::max(next.step, moves.empty() ? 0 : moves.back().step);
    moves.push_back(std::move(next));
}

std::optional<std::size_t> StepLog::stepAt(Time moment) const
{
    const auto later = std::ranges::upper_bound(m_steps, moment, {}, &Step::at);
    if (later == m_steps.begin() || moment >= m_cutAt)
        return std::nullopt;
    return later - m_steps.begin() - 1;
}

std::vector<StepLog::Task> StepLog::tasksAfter(std::size_t step) const
{
    std::vector<Task> tasks;
    for (std::size_t index = 0; index < m_tasks.size(); ++index) {
        const TaskHistory &task = m_tasks[index];
        const Move *last = latestBy(task.moves, step);
        if (last == nullptr || (last->state == TaskState::Ended && index != m_steps[step].task))
            continue;
        tasks.push_back({index, task.name, m_tasksByName.at(task.name) > 1 ? task.ordinal : 0,
                         task.thread, last->state, last->line, last->job, last->own});
    }
    return tasks;
}

std::vector<StepLog::Variable> StepLog::variablesAfter(std::size_t step, std::size_t from) const
{
    std::vector<Variable> variables;
    for (const VariableHistory &variable : m_variables) {
        if (variable.isDropped)
            continue;
        const Value *now = latestBy(variable.values, step);
        const Value *before = from > 0 ? latestBy(variable.values, from - 1) : nullptr;
        variables.push_back(
            {variable.name, now != nullptr ? now->text : std::string(), {}, variable.longest});
        if (now != nullptr && before != nullptr && before->text != now->text)
            variables.back().before = before->text;
    }
    return variables;
}

} // namespace qs
