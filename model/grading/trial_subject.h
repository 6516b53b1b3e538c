#pragma once

#include "program_trials.h"
#include "schedule_runner.h"

namespace qs {

/// What a check is of: the program as a whole, or its limiter under Queuescope's own caller.
struct TrialSubject
{
    TrialRun calmRun;
    QString obstacle = {}; ///< If there is one, it cannot be checked.
    bool needsCall = false;
    std::vector<protocol::Note> notes = {};
    std::vector<std::string> otherCalls = {}; ///< Of what else limits in its file.
};

/// Decides by how the program behaves on the calm schedule, and leaves `runner` ready for more.
TrialSubject chooseSubject(ScheduleRunner &runner, const Program &program, const GradedTask &task,
                           const TrialOptions &options, bool isAnswer);

} // namespace qs
