#include "traced_run.h"

#include "simulate.h"

namespace qs {

TracedRun simulateTraced(std::shared_ptr<const Scenario> scenario,
                         const std::atomic<bool> *interrupt)
{
    const auto trace = std::make_shared<Trace>(std::move(scenario));
    const RunEnd end = simulate(trace->scenario(), {trace.get()}, {kMaxTraceEvents, interrupt});
    return {trace, summarise(*trace, end)};
}

std::optional<Time> nextMove(const Trace &trace, Time moment, int way, Time gap)
{
    const auto movesAt = [&](std::int64_t position) {
        const EventKind kind = trace.event(static_cast<Position>(position)).kind;
        return kind == EventKind::JobMoved || kind == EventKind::ObjectMoved
               || kind == EventKind::LimitSet || kind == EventKind::GateChanged;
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
