#pragma once

#include "caller.h"
#include "program_events.h"
#include "program_jobs.h"
#include "sleeps.h"
#include "step_events.h"

#include <deque>
#include <map>
#include <unordered_map>

namespace qs {

/// A user's program as the client. Each of its requests is the next attempt of a job.
class ProgramCaller final : public Caller
{
public:
    /// What all copies of the program in a run share.
    struct Options
    {
        JobSource jobSource = JobSource::Scenario;
        /// Hears of each job that the program's requests add to the scenario's.
        std::function<void(const JobGroup &)> noteJob;
        std::shared_ptr<std::uint32_t> waitsBegun = std::make_shared<std::uint32_t>();
    };

    /// If `sleeps` are the jobs, the scenario has one job of this client for each.
    ProgramCaller(const CallerContext &context, std::shared_ptr<ProgramSession> session,
                  const std::vector<Sleep> &sleeps, Options options);

    void bodySent(Time now, AttemptId id) override;
    void attemptEnded(Time now, const Reply &reply, const AttemptStart &start) override;
    void beginRound(Time /*now*/) override {}
    void obey(Time /*now*/, const Action & /*action*/) override {}
    Outlook finishRound(Time now) override;
    Totals totals(Time /*now*/) const override { return m_totals; }
    void explainHalt(RunEnd &end) const override;

private:
    /// The program's own count from 1, and those of bystanders and sleeps are below 0.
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

    ProgramSession::Outside outside(Time now) const;
    void handle(Time now, const protocol::FromRuntime &message);
    void handleFetch(Time now, const protocol::Fetch &fetch);
    JobId addJob(Time now, std::string name);
    JobId jobOfSleep(std::int64_t sleep) const;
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

    const Scenario &m_scenario;
    std::function<Time()> m_quietUntil;
    Workload &m_workload;
    JobTable &m_jobs;
    AttemptTable &m_attempts;
    EventSink &m_events;
    std::uint32_t m_client;
    int m_connectionsPerHost;
    Options m_options;
    std::shared_ptr<ProgramSession> m_session;
    ProgramJobs m_programJobs;
    ProgramEvents m_programEvents;
    StepEvents m_stepEvents;
    Time m_pendingTimer = kNever; ///< As last recorded, while the user is the scheduler.
    std::unordered_map<std::int64_t, JobId> m_jobOfSleep;

    std::map<RequestId, OpenRequest> m_requests;
    std::map<AttemptId, RequestId> m_requestOfAttempt;
    std::multimap<JobId, RequestId> m_early; ///< Made before their jobs have arrived.
    std::unordered_map<JobId, OpenJob> m_openJobs;
    std::map<std::uint32_t, Host> m_hosts;
    std::deque<std::uint32_t> m_freedHosts;
    RequestId m_lastUnasked = 0;
    int m_queued = 0;
    int m_openTasks = 0;
    Totals m_totals;
};

} // namespace qs
