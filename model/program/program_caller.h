#pragma once

#include "program_session.h"

#include <deque>
#include <map>
#include <unordered_map>

namespace qs {

/// A user's program as the client. Each of its requests is the next attempt of a job.
class ProgramCaller final : public Caller
{
public:
    ProgramCaller(const CallerContext &context, ProgramCopy &copy, ProgramSession::Options options);

    void bodySent(Time now, AttemptId id) override;
    void attemptEnded(Time now, const Reply &reply, const AttemptStart &start) override;
    void beginRound(Time /*now*/) override {}
    void obey(Time /*now*/, const Action & /*action*/) override {}
    Outlook finishRound(Time now) override;
    Totals totals(Time /*now*/) const override { return m_totals; }
    void explainHalt(RunEnd &end) const override;

private:
    /// The program's own count from 1, and those of bystanders are below 0.
    using RequestId = std::int64_t;

    struct OpenRequest
    {
        JobId job = JobId::None;
        std::uint32_t attempt = 0; ///< 0 until it has a connection.
        Time since{};
    };

    /// Of a job that has arrived, and has requests open.
    struct OpenJob
    {
        int waiting = 0; ///< For a connection.
        int inFlight = 0;
        std::uint32_t firstInFlight = 0; ///< The attempt that is not a hedged request.
        Status success = Status::None;
    };

    struct Host
    {
        int inUse = 0;
        std::deque<RequestId> queue; ///< Those that wait for a connection.
    };

    bool hasArrived(JobId job) const;
    void enterArrivals(Time now);
    void open(Time now, RequestId request, JobId job);
    void seekConnection(Time now, RequestId request);
    void handOnConnections(Time now);
    void startAttempt(Time now, RequestId request);
    void giveUp(Time now, RequestId request, Status status);
    void closeAttempt(Time now, AttemptId id, Status status);
    void settle(Time now, JobId job, Status status);
    void move(Time now, const JobMoved &move);

    Workload &m_workload;
    JobTable &m_jobs;
    AttemptTable &m_attempts;
    EventSink &m_events;
    std::uint32_t m_client;
    int m_connectionsPerHost;
    ProgramSession m_session;

    std::map<RequestId, OpenRequest> m_requests;
    std::map<AttemptId, RequestId> m_requestOfAttempt;
    std::multimap<JobId, RequestId> m_early; ///< Made before their jobs have arrived.
    std::unordered_map<JobId, OpenJob> m_openJobs;
    std::map<std::uint32_t, Host> m_hosts;
    std::deque<std::uint32_t> m_freedHosts;
    RequestId m_lastBystander = 0;
    int m_queued = 0;
    int m_openTasks = 0;
    Totals m_totals;
};

} // namespace qs
