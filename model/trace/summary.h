#pragma once

#include "event.h"
#include "id_map.h"
#include "roster.h"
#include "run_end.h"
#include "time_statistics.h"

#include <array>
#include <map>
#include <set>

namespace qs {

struct PoolSummary
{
    std::int64_t created = 0;
    std::int64_t createErrors = 0;
    int peakSize = 0;
};

struct ServerSummary
{
    std::int64_t requests = 0;
    int peak = 0; ///< Of those that it worked on.
};

struct Summary
{
    RunEnd end;
    std::int64_t jobs = 0;
    std::int64_t ok = 0;
    std::int64_t failed = 0;
    std::int64_t rejected = 0;
    std::int64_t cancelled = 0;
    std::int64_t attempts = 0;
    std::optional<std::int64_t> requests; ///< That left for a real server.
    bool isOfWatch = false; ///< The client is not ours, so nothing is known of its queue.
    std::optional<std::int64_t> injected; ///< Attempts that we failed in front of a real server.
    std::map<Status, std::int64_t> injectedStatuses;
    std::map<Status, std::int64_t> statuses;
    Time makespan{};
    std::optional<TimeStatistics> wait;
    std::optional<TimeStatistics> reply;
    std::optional<TimeStatistics> latency; ///< Shown as the total time.
    std::optional<TimeStatistics> bystander;
    double bytesSent = 0; ///< Not an integer type, since the largest runs would overflow one.
    int finalLimit = kUnlimited;        ///< Among several clients, the highest.
    std::vector<ServerSummary> servers; ///< Empty for one server.
    std::optional<PoolSummary> pool;

    std::int64_t unfinished() const { return jobs - ok - failed - rejected - cancelled; }
};

/// Counts a run as it goes, keeping 33 bytes a job and no events.
class Tally final : public EventSink
{
public:
    /// The roster must know each job by the time of its first event.
    explicit Tally(const Roster &roster);

    void record(const Event &event) override;
    bool wants(std::size_t kind) const override;
    Summary summary(const RunEnd &end);
    std::int64_t ended() const { return m_inPhase.ended(); }

private:
    struct RoutedRequest
    {
        std::uint32_t server = 0;
        bool isWorkedOn = false;
    };

    void recordRareKind(const Event &event);
    void route(const Routed &routed);
    void moveRequest(const RequestMoved &move);
    void addJobs(std::int64_t inAll);
    void moveJob(Time at, const JobMoved &move);
    void movePart(Time at, const PartMoved &move);
    void noteStart(Time at, std::size_t job);
    void noteSuccess(Time at, JobId job);
    void countStatus(Status status);
    void countRareStatus(Status status);
    void countInjected(Status status);
    void moveObject(const ObjectMoved &move);

    const Roster &m_roster;
    Summary m_summary;
    PhaseCounts m_inPhase;
    /// Attempts, by the code that they ended with. Higher codes go straight into the summary.
    std::array<std::int64_t, 600> m_withStatus{};

    // For each job.
    std::vector<Phase> m_phases;
    std::vector<Time> m_arrivals;
    std::vector<Time> m_waits; ///< Negative until its first attempt.
    /// Its reply time once it is ok, and till then -1 less the start of its attempt.
    std::vector<Time> m_replies;

    std::vector<Time> m_latencies;
    std::vector<Time> m_bystanders;
    std::vector<int> m_limits;  ///< For each client.
    std::vector<int> m_working; ///< For each of several servers.
    IdMap<AttemptId, RoutedRequest> m_routed;
    std::set<JobId> m_unstarted; ///< In parts, of which none has been sent.
    int m_poolSize = 0;
};

} // namespace qs
