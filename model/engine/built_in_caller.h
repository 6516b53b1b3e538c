#pragma once

#include "breaker.h"
#include "caller.h"
#include "connections.h"
#include "hedges.h"
#include "job_queue.h"
#include "object_pool.h"
#include "parts.h"
#include "rate_limiter.h"
#include "retry_budget.h"
#include "strategies.h"

#include <unordered_map>

namespace qs {

/// The client that a scenario describes. It takes each job through start delay, queue, slot and
/// rate, connection and retry.
class alignas(64) BuiltInCaller final : public Caller
{
public:
    explicit BuiltInCaller(const CallerContext &context);

    void bodySent(Time now, AttemptId id) override;
    void attemptEnded(Time now, const Reply &reply, const AttemptStart &start) override;
    void beginRound(Time now) override;
    void obey(Time now, const Action &action) override;
    Outlook finishRound(Time now) override;
    Totals totals(Time now) const override;
    EndReason causeOfTooManyEvents() const override;

    // As in `Scheduler`.
    void findBegunPartsWith(BegunPartsFinder finder);
    void noteStoredParts(Time now, JobId job, const std::vector<bool> &stored);

private:
    /// Of the jobs that are no bystanders.
    struct Counts
    {
        int queued = 0;
        int open = 0;
        int inSlot = 0;
    };

    JobTable &jobs() const { return m_workload.jobs(); }
    int queued() const { return m_counts.queued; }
    int tasks() const
    {
        return m_client.tasksAlive(m_counts.open, m_counts.inSlot, m_slots.limit());
    }
    bool rateAllows(Time now) const { return !m_rate || m_rate->allows(now); }
    bool isBreakerClosed() const { return !m_breaker || m_breaker->isClosed(); }
    Blockage queueBlockage(Time now) const;
    template <typename News>
    void tellRule(Time now, const News &news)
    {
        if (m_rule)
            m_rule->notice(now, news);
    }

    // The steps that finish a round. They are inlined into `finishRound`, as is the usual way of a
    // job; `noinline` keeps out what only some scenarios use.
    void handOnConnections(Time now);
    void enterJobs(Time now);
    bool isDelayNext(Time now);
    void resumeInSlots(Time now);
    Blockage admit(Time now);
    void shedJobs(Time now);
    void noteQueue(Time now, Blockage blockage);
    Outlook outlook(Time now);
    Time nextTimerAt();
    void tellDemand(Time now);

    // One job's way through the client.
    void arrive(Time now, JobId job);
    void delay(Time now, const JobMoved &wait);
    void endDelay(Time now, JobId job);
    void enqueue(Time now, JobId job);
    void takeSlot(Time now, JobId job);
    void depart(Time now, JobId job);
    void seekConnection(Time now, JobId job);
    void startAttempt(Time now, JobId job);
    void noteOutcome(Time now, const Reply &reply, const AttemptStart &start);
    void retryOrFail(Time now, const Reply &reply);
    bool mayRetry(Time now, const Reply &reply, int retriesUsed);
    /// The job's move into a backoff in its slot. `lastBackoff` becomes that of this retry.
    JobMoved waitToRetry(Time now, const Reply &reply, int retry, Time &lastBackoff) const;
    void fail(Time now, const Reply &reply);
    void backOff(Time now, const Reply &reply);
    void spendToken(Time now);
    bool tryTakeConnection(JobId job);
    void releaseConnection(Time now, JobId job);
    void releaseSlot(Time now, JobId job);
    void reject(Time now, JobId job, Status status);
    void endJob(Time now, JobId job, Phase outcome, Status status);
    Ticket move(Time now, const JobMoved &move);
    void recount(Phase from, Phase to);

    // Defences, in built_in_caller_defences.cpp.
    /// Rejects the job, which is about to start an attempt, if the breaker forbids that.
    bool isStoppedByBreaker(Time now, JobId job)
    {
        return m_breaker && !m_breaker->allows(now) && rejectAsBreakerOpen(now, job);
    }
    bool rejectAsBreakerOpen(Time now, JobId job);
    void startHedges(Time now);
    Time nextHedgeAt(Time now);
    void abortAttempts(Time now, JobId job);
    void abortAttempt(Time now, AttemptId id);

    // Parts, in built_in_caller_parts.cpp.
    JobParts &partsOf(JobId job) { return m_parts->jobs.at(job); }
    /// Whether the job is large enough to go in parts.
    bool beginParts(Time now, JobId job);
    void resumeParts(Time now);
    Time nextPartAt();
    void takeParts(Time now, JobId job);
    /// False if the breaker forbids it, which may end the job.
    bool sendPart(Time now, JobId job, PartNumber part);
    void connectPart(Time now, JobId job);
    bool isPartStoppedByBreaker(Time now, JobId job, PartNumber part);
    void startPart(Time now, JobId job, PartNumber part);
    void partEnded(Time now, const Reply &reply, const AttemptStart &start);
    /// Before the job ends.
    void endParts(Time now, JobId job);
    void movePart(Time now, const PartMoved &move);

    // Commands, in built_in_caller_commands.cpp.
    void setLimit(Time now, int limit);
    void cancel(Time now, JobId job);
    void retryByHand(Time now, JobId job);
    void stopAfterFailure(Time now);

    // What every round reads comes first. With the alignment, it takes three cache lines, which
    // decides the speed of a large fleet.
    const ClientSettings &m_client;
    Workload &m_workload;
    const OrderedQueue<Timer> &m_arrivals;
    AttemptTable &m_attempts;
    Time m_queueTimeout; ///< Unless a group has its own.

    std::uint32_t m_index;
    Counts m_counts;
    int m_leakedSlots = 0;
    int m_peakTasks = 0;
    Time m_queuedSince = kNever;
    bool m_refillsAtOnce; ///< So that no slot may be free while a job could start.
    bool m_held = false;
    bool m_stopped = false;
    bool m_hasTimers = false; ///< Unless set, there are no timers, retries that wait, or parts.
    SlotCount m_slots;

    // Each is null unless the scenario asks for it, so that what is off costs next to nothing.
    std::unique_ptr<SlotRule> m_rule;
    std::unique_ptr<ObjectPool> m_pool;
    std::unique_ptr<Connections> m_connections;
    std::unique_ptr<RateLimiter> m_rate;
    std::unique_ptr<RetryBudget> m_budget;
    std::unique_ptr<Breaker> m_breaker;
    std::unique_ptr<Hedges> m_hedges;
    std::unique_ptr<Parts> m_parts;

    JobQueue m_queue;
    Blockage m_blockage;
    int m_peakQueued = 0;
    Time m_producerBlocked{}; ///< Without the time since `m_queuedSince`.

    OrderedQueue<Timer> m_delays; ///< Ends of start delays and backoffs.
    OrderedQueue<Timer> m_queueDeadlines;
    Fifo<Ticket> m_retriesInSlot;

    EventFan &m_events;
    std::uint64_t m_seed;
    std::unordered_map<JobId, Time> m_lastBackoff;
};

} // namespace qs
