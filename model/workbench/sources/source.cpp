#include "source.h"

namespace qs {

Source::Source(Scenario scenario)
    : m_scenario(std::make_shared<Scenario>(std::move(scenario))), m_run{shareTrace(
                                                                       Trace(m_scenario))}
{}

RunEnd Source::endSoFar(Time now) const
{
    if (m_run.summary) {
        RunEnd end = m_run.summary->end;
        end.at = std::max(end.at, trace().lastTime()); // The server may have worked on since.
        return end;
    }
    const auto peak = [this](Gauge gauge) { return trace().series(gauge).peak(); };
    const int tasks =
        scenario().client.tasksAlive(peak(Gauge::Open), peak(Gauge::InSlot), peak(Gauge::Limit));
    return {std::max(trace().lastTime(), now),
            EndReason::Interrupted,
            {peak(Gauge::InFlight), peak(Gauge::Queued), tasks, peak(Gauge::Working)}};
}

} // namespace qs
