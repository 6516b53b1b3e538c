#pragma once

#include "event.h"
#include "scenario.h"

#include <deque>

namespace qs {

/// Keeps a watch until it ends, and then tells it with what is known only afterwards: which
/// failures were followed by a retry, and how large the bodies were that came in chunks.
class WatchLog final : public EventSink
{
public:
    void addJob(const JobGroup &job) { m_jobs.push_back(job); }
    const JobGroup &job(JobId id) const { return m_jobs[indexOf(id)]; }
    void record(const Event &event) override;

    /// Each of these two gives up what it has kept.
    JobGroups takeJobs();
    void passOn(EventSink &sink);

private:
    std::deque<JobGroup> m_jobs;
    std::deque<Event> m_events;
    std::unordered_map<JobId, std::size_t> m_sending; ///< The event that began each body.
};

} // namespace qs
