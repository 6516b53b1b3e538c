#include "traced_run.h"

#include "diagnosis.h"
#include "simulator.h"
#include "task.h"

namespace qs {

std::shared_ptr<Trace> shareTrace(Trace trace)
{
    return shareAndFreeOnWorker(std::move(trace), [](const Trace &unwanted) {
        constexpr std::size_t kLarge = 100'000;
        return unwanted.size() + unwanted.roster().groups().size() > kLarge;
    });
}

TracedRun simulateTraced(std::shared_ptr<const Scenario> scenario, const Progress &progress)
{
    const auto trace = shareTrace(Trace(std::move(scenario)));
    const auto isStale = [&] { return progress && !progress(kUnknownProgress); };
    Simulator simulator(LineMarks::On);
    const RunEnd end = simulator.run(*trace, {kMaxTraceEvents, isStale});
    if (isStale())
        return {};
    TracedRun run{trace, summarise(*trace, end)};
    if (trace->scenario().program) {
        RunDiagnoser diagnoser;
        trace->replay(diagnoser);
        run.mistake = diagnoser.diagnose(trace->scenario(), simulator.report(), end);
    }
    return run;
}

std::optional<Time> nextMove(const Trace &trace, Time moment, int way, Time gap)
{
    const auto movesAt = [&](std::int64_t position) {
        return trace.event(static_cast<Position>(position))
            .is<JobMoved, ObjectMoved, LimitSet, GateChanged, WaitBegan, Printed, HedgeStarted,
                PartMoved>();
    };

    std::int64_t at = way > 0 ? trace.positionAt(moment)
                              : std::int64_t{trace.positionAt(moment - gap - Time(1))} - 1;
    while (at >= 0 && at < trace.size() && !movesAt(at))
        at += way;
    if (at < 0 || at >= trace.size())
        return std::nullopt;
    const Time found = trace.event(static_cast<Position>(at)).at;
    return way > 0 ? trace.event(trace.positionAt(found + gap) - 1).at : found;
}

Summary summarise(const Trace &trace, const RunEnd &end)
{
    Tally tally(trace.roster());
    trace.replay(tally);
    return tally.summary(end);
}

} // namespace qs
