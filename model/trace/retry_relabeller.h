#pragma once

#include "event.h"

#include <deque>

namespace qs {

/// Only afterwards is it known which attempt was a job's last. This keeps a run's events, and turns
/// each end from which the program brought a job back into the backoff that it was.
class RetryRelabeller final : public EventSink
{
public:
    void record(const Event &event) override
    {
        if (const auto added = event.as<JobsAdded>())
            m_lastEnds.resize(added->jobsInAll);
        const auto move = event.as<JobMoved>();
        if (move && move->phase == Phase::Delayed) {
            Event &end = m_events[m_lastEnds[indexOf(move->job)]];
            end = {end.at, JobMoved{move->job, Phase::BackingOff, event.at}};
            return;
        }
        if (move && hasEnded(move->phase))
            m_lastEnds[indexOf(move->job)] = m_events.size();
        m_events.push_back(event);
    }

    void passOn(EventSink &sink)
    {
        for (; !m_events.empty(); m_events.pop_front())
            sink.record(m_events.front());
    }

private:
    std::deque<Event> m_events;
    std::vector<std::size_t> m_lastEnds; ///< For each job.
};

} // namespace qs
