#pragma once

#include "connections.h"
#include "job_queue.h"
#include "messages.h"
#include "rate_limiter.h"
#include "roster.h"
#include "run_end.h"
#include "slot_rule.h"
#include "times_ahead.h"

#include <array>
#include <deque>
#include <utility>

namespace qs {

/// What a driver must do after a round, in this order.
struct Actions
{
    std::vector<AttemptId> aborts;
    std::vector<ServerChange> serverChanges;
    std::vector<Request> sends;
};

/// The client: takes each job through arrival, start delay, queue, slot and rate, connection and
/// retry. It does no I/O and reads no clock; a driver hands it the time and the replies.
class Scheduler
{
public:
    /// Both must outlive the scheduler.
    Scheduler(const Scenario &scenario, EventSink &events);

    void bodySent(Time now, AttemptId id);
    /// Ignores the reply to an attempt that has been given up.
    void receive(Time now, const Reply &reply);
    /// Runs one round of the instant `now`. The result holds until the next call.
    const Actions &advance(Time now);
    /// Tells it that a command has been inserted into the scenario, at or after the last round.
    void commandsChanged() { m_wake = std::min(m_wake, nextCommandAt()); }

    Time nextWake() const { return earliest(m_wake, m_ruleWake); }
    /// Every job has ended, and no command is left.
    bool isComplete() const;
    /// Only a reply could move a job now.
    bool isIdle() const;
    int inFlight() const { return count(Phase::Sending) + count(Phase::AwaitingReply); }
    Totals totals(Time now) const;

private:
    int count(Phase phase) const { return m_inPhase[static_cast<std::size_t>(phase)]; }
    Demand demand() const { return {count(Phase::Queued), m_held}; }
    const Roster::Entry &entryOf(JobId job) const { return m_roster.entries()[m_jobs[job].group]; }
    bool isInFlight(AttemptId id) const;
    Time nextCommandAt() const
    {
        const std::vector<Command> &commands = m_scenario.commands;
        return m_nextCommand < commands.size() ? commands[m_nextCommand].at : kNever;
    }

    // The steps of a round, in order.
    void timeOutAttempts(Time now);
    void runCommands(Time now);
    void handOnConnections(Time now);
    void enterJobs(Time now);
    Blockage admit(Time now);
    void shedJobs(Time now);
    void closeRound(Time now, Blockage blockage);

    // One job's way through the pipeline.
    void arrive(Time now, const Timer &arrival);
    void enqueue(Time now, JobId job);
    void depart(Time now, JobId job);
    void seekConnection(Time now, JobId job);
    void startAttempt(Time now, JobId job);
    void endAttempt(Time now, JobId job, Status status);
    void retryOrEnd(Time now, const Reply &reply);
    void backOff(Time now, const Reply &reply);
    void endJob(Time now, JobId job, Phase outcome, Status status);
    Ticket move(Time now, JobId job, Phase phase, std::int64_t value = 0, std::uint32_t code = 0);

    // Commands, in scheduler_commands.cpp.
    void obey(Time now, const Command &command);
    void addJobs(Time now, const JobGroup &group);
    void cancel(Time now, JobId job);
    void cancelArrived(Time now);
    void retryByHand(Time now, JobId job);
    void stopAfterFailure(Time now);

    const Scenario &m_scenario;
    const ClientSettings &m_client;
    EventSink &m_events;
    std::unique_ptr<SlotRule> m_rule;
    std::deque<JobGroup> m_addedGroups;
    Roster m_roster;
    JobTable m_jobs;
    JobQueue m_queue;
    Connections m_connections;
    RateLimiter m_rate;
    TimesAhead m_gaps;

    OrderedQueue<Timer> m_arrivals; ///< The next of each group.
    OrderedQueue<Timer> m_entries;  ///< Ends of start delays and backoffs.
    OrderedQueue<Timer> m_queueDeadlines;
    OrderedQueue<Timer> m_attemptDeadlines;
    Fifo<Ticket> m_retriesInSlot;
    std::unordered_map<JobId, Time> m_lastBackoff;

    std::array<int, static_cast<std::size_t>(Phase::Cancelled) + 1> m_inPhase{};
    int m_openTasks = 0;
    int m_slotHolders = 0;
    std::uint32_t m_tick = 0;
    std::size_t m_nextCommand = 0;
    // Every job that has arrived and not ended lies within these indexes.
    std::size_t m_openFrom = 0;
    std::size_t m_openTo = 0;
    bool m_held = false;
    bool m_stopped = false;

    Actions m_actions;
    Blockage m_blockage;
    Time m_wake{};
    Time m_ruleWake = kNever;
    Time m_queuedSince = kNever;
    Totals m_totals;
};

} // namespace qs
