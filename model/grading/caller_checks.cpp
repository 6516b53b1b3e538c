#include "caller_checks.h"

#include "format.h"

#include <algorithm>

namespace qs {

bool wasEndedByCaller(const GradedTask &task, const Timeline &timeline)
{
    return !task.callerRules.empty() && timeline.program
           && !timeline.program->report.wrongResult.empty();
}

// The caller sends `RULE: SENTENCE`. A rule that the lesson does not list counts as its first, so
// that a slip in the name lets no fault pass.
Finding checkCallerRule(const CallerRule &rule, const GradedTask &task, const Timeline &timeline)
{
    if (!wasEndedByCaller(task, timeline))
        return {.passed = true, .wasTested = timeline.ending == Ending::Exited};
    const QString fault = QString::fromStdString(timeline.program.value().report.wrongResult);
    const QString name = fault.section(QLatin1String(": "), 0, 0);
    const auto broken = std::ranges::find_if(
        task.callerRules, [&](const CallerRule &each) { return name == QLatin1String(each.name); });
    if (rule != (broken == task.callerRules.end() ? task.callerRules.front() : *broken))
        return {.passed = true, .wasTested = false};
    // The end cancels what is in flight, so the moment before it shows more, unless an answer came.
    const auto cameLast = [&](const Exchange &attempt) {
        return attempt.end == timeline.end && attempt.status != Status::Cancelled;
    };
    const bool showsEnd =
        timeline.end == Time() || std::ranges::any_of(timeline.exchanges, cameLast);
    return {false, printable(fault.section(QLatin1String(": "), 1)),
            showsEnd ? timeline.end : timeline.end - Time(1)};
}

Finding checkEnds(const GradedTask & /*task*/, const Timeline &timeline)
{
    if (timeline.ending == Ending::Exited)
        return {true};
    return {false,
            timeline.ending == Ending::Failed
                ? Tr::tr("the program failed at %1: %2")
                      .arg(formatTime(timeline.end), timeline.program.value().failure)
                : Tr::tr("the program waited for ever"),
            timeline.end};
}

} // namespace qs
