#pragma once

#include "event.h"
#include "job_groups.h"
#include "request_digest.h"

#include <deque>
#include <functional>
#include <map>

namespace qs {

/// Tells a watched client's requests as the events of jobs, so that what reads a run can read this
/// too. A request that repeats one which has failed is a retry of that job.
///
/// It does no I/O and reads no clock. A request goes by its number in the order of arrival, as a
/// `JobId`, and so do the server model's events.
class WatchedJobs
{
public:
    /// Takes each job, before any event about it.
    using AddJob = std::function<void(const JobGroup &)>;

    struct Outcome
    {
        Status status = Status::None; ///< `Cancelled` if the client has left.
        std::optional<Time> retryAfter = {};
        bool isInjected = false;
        bool answerHadBegun = false; ///< When the client left.
    };

    /// Without `findsRetries` every request is a job, and nothing is held back.
    WatchedJobs(EventSink &events, AddJob addJob, bool findsRetries);

    void begin(JobId request, const JobGroup &job, const RequestIdentity &identity);
    /// More of its body has come, or the end of it.
    void noteBody(Time at, JobId request, const RequestIdentity &identity);
    void end(Time at, JobId request, const Outcome &outcome);
    void recordOfServer(const Event &event) { m_held.push_back(event); }

    /// Passes on the events that what comes after `now` cannot change. With `kNever`, all.
    void release(Time now);
    bool holdsEvents() const { return !m_held.empty(); }
    int peakInFlight() const { return m_peak; }

private:
    struct OpenRequest
    {
        JobGroup job;
        RequestIdentity identity;
        Time lastProgress{};
        qint64 bytesTold = 0; ///< The size of its body, as far as that was known at its start.
        std::optional<Outcome> outcome = {};
    };

    struct FailedJob
    {
        AttemptId last;
        RequestIdentity identity;
    };

    struct AlikeJobs
    {
        JobId first = JobId::None;
        Time lastSuccess{-1};
    };

    using HashPair = std::pair<std::size_t, std::size_t>;

    std::deque<Event>::iterator placeOfLeaving(Time at, JobId request);
    bool canTellJob(const OpenRequest &open, Time now) const;
    void tell(const Event &event);
    void tellStart(Time at, JobId request);
    void tellEnd(Time at, JobId request);
    Phase phaseAfter(const OpenRequest &open, AttemptId id, Time at);
    std::optional<AttemptId> takeFailedJob(const RequestIdentity &identity);

    EventSink &m_events;
    AddJob m_addJob;
    bool m_findsRetries;
    std::deque<Event> m_held; ///< About requests. A move to `Sending` stands for any start.
    std::unordered_map<JobId, OpenRequest> m_open;
    std::vector<AttemptId> m_attempts; ///< For each request whose start has been told.
    /// By head and start of the body, which is 0 if too little of it came. The oldest is first.
    std::multimap<HashPair, FailedJob> m_failed;
    std::map<HashPair, AlikeJobs> m_alike; ///< By head and whole body.
    std::int64_t m_jobs = 0;
    std::int64_t m_progressReports = 0;
    int m_inFlight = 0;
    int m_peak = 0;
};

} // namespace qs
