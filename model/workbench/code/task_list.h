#pragma once

#include "view_state.h"

// The tasks and threads of the program on screen, in words.

namespace qs {

/// One task or thread, several that wait at one line, or something else that can be chosen.
struct TaskRow
{
    QString title;
    QString state;
    QString detail = {}; ///< Code: its local variables, or the line that it would run.
    TaskState kind = TaskState::Waiting;
    bool hasJustRun = false;
    int line = 0;
    std::vector<SchedulerChoice> offers = {};
};

/// After the step that is shown. Each of the `offers` is in the row that it is about.
std::vector<TaskRow> taskRows(const ViewState &view, std::vector<SchedulerChoice> offers);

/// The variables after the step that is shown. Unless that was stepped to, all that its instant has
/// changed has just changed.
std::vector<StepLog::Variable> variablesShown(const ViewState &view);

/// What happened in that step, or why there is none.
QString stepText(const ViewState &view);

} // namespace qs
