#include "exercise_checks.h"

#include "format.h"
#include "limiter_checks.h"

namespace qs {
namespace {

bool ignoresLimit(const GradedTask &task, const Timeline &timeline)
{
    return timeline.program && timeline.program->fixedLimit > 0
           && timeline.program->fixedLimit != task.limit;
}

QString withFixedLimitNamed(const QString &detail, const ProgramFacts &facts)
{
    return Tr::tr("%1. The program keeps to %2 whatever the limit is")
        .arg(detail, formatCount(facts.fixedLimit));
}

} // namespace

Finding checkLimitOfExercise(const GradedTask &task, const Timeline &timeline)
{
    Finding finding = checkLimitKept(task, timeline);
    if (!finding.passed && ignoresLimit(task, timeline))
        finding.detail = withFixedLimitNamed(finding.detail, timeline.program.value());
    return finding;
}

Finding checkSlotsOfExercise(const GradedTask &task, const Timeline &timeline)
{
    Finding finding = checkSlotsBusy(task, timeline);
    if (!timeline.program)
        return finding;
    const ProgramFacts &facts = *timeline.program;
    if (finding.passed && task.idleAllowance && !timeline.exchanges.empty()
        && timeline.exchanges.front().start > facts.idleAllowance) {
        const Time first = timeline.exchanges.front().start;
        finding = {false, Tr::tr("no job started until %1").arg(formatTime(first)), first};
    }
    if (finding.passed)
        return finding;
    if (ignoresLimit(task, timeline)) {
        finding.detail = withFixedLimitNamed(finding.detail, facts);
    } else if (task.idleAllowance && facts.report.longestPause > facts.idleAllowance) {
        finding.detail = Tr::tr("%1. The program sleeps for %2 before it sends a job. A free slot "
                                "should go to the next job with no such pause")
                             .arg(finding.detail, formatTime(facts.report.longestPause));
    }
    return finding;
}

} // namespace qs
