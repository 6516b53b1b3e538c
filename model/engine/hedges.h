#pragma once

#include "id_map.h"
#include "ids.h"
#include "ordered_queue.h"
#include "settings.h"

#include <unordered_map>

namespace qs {

/// When each of a client's jobs in flight is due a hedged request.
class Hedges
{
public:
    explicit Hedges(const HedgeSettings &settings) : m_settings(settings) {}

    /// The job had no attempt in flight.
    void noteFirst(Time now, AttemptId id);
    bool isHedge(AttemptId id) const;
    /// Returns whether the job has others in flight.
    bool noteEnd(JobId job);
    /// The job has left its slot.
    void forget(JobId job);

    Time nextDue();
    /// The job that `nextDue` has just told of. One of the next two must follow.
    JobId takeDue() { return m_timers.pop().first.job; }
    /// One of its hedged requests is used up, whether or not that has `started`.
    void useHedge(Time now, JobId job, bool started);
    /// It is due again once `noteFreed` names the host.
    void awaitConnection(JobId job, std::uint32_t host);
    void noteFreed(Time now, std::uint32_t host);

private:
    struct Job
    {
        std::uint32_t first = 0; ///< The attempt that is not a hedged request.
        int inFlight = 0;
        int hedgesUsed = 0;
    };

    struct Due
    {
        Time at;
        AttemptId first;

        auto operator<=>(const Due &) const = default;
    };

    Job &stateOf(JobId job);
    bool isCurrent(AttemptId first) const;
    void plan(Time now, JobId job);

    const HedgeSettings &m_settings;
    IdMap<JobId, Job> m_jobs;
    OrderedQueue<Due> m_timers;
    std::unordered_map<std::uint32_t, Fifo<AttemptId>> m_waiting; ///< By host.
};

} // namespace qs
