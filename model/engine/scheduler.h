#pragma once

#include "caller.h"

#include <memory>

namespace qs {

/// The client's side of a run. It plays each round of an instant between the workload, the timed
/// commands, the attempts in flight and the caller. A driver hands it the time and the replies.
class Scheduler
{
public:
    /// Both must outlive the scheduler. With no `makeCaller`, the scenario's client is the caller.
    Scheduler(const Scenario &scenario, EventSink &events, const CallerMaker &makeCaller = {});

    // Both ignore an attempt that has been given up.
    void bodySent(Time now, AttemptId id);
    void receive(Time now, const Reply &reply);
    /// Runs one round of the instant `now`. The result holds until the next round or reply.
    const Outbox &advance(Time now);

    /// A command may be inserted into the scenario at any time from the last round on.
    Time nextWake() const { return earliest(m_outlook.nextWake, nextCommandAt()); }
    /// Every job has ended, and no command is left.
    bool isComplete() const
    {
        return m_workload.hasEveryJobEnded() && nextCommandAt() == kNever && !m_outlook.mayTryAgain;
    }
    /// Only a reply could move a job now.
    bool isIdle() const { return m_outlook.isIdle && nextCommandAt() == kNever; }
    bool hasHalted() const { return m_outlook.hasHalted; }
    void explainHalt(RunEnd &end) const { m_caller->explainHalt(end); }
    int inFlight() const { return m_attempts.size(); }
    std::uint32_t clientOf(JobId job) const { return m_workload.clientOf(job); }
    Totals totals(Time now) const;
    EndReason causeOfTooManyEvents() const { return m_caller->causeOfTooManyEvents(); }

private:
    Time nextCommandAt() const
    {
        return m_nextCommand < m_commands.size() ? m_commands[m_nextCommand].at : kNever;
    }
    void obey(Time now, const Command &command);
    /// Not simply at the start of a round, since a reply before it can abort the job's hedged
    /// requests.
    void clearSpentOutbox()
    {
        if (std::exchange(m_outboxIsSpent, false))
            m_outbox.clear();
    }

    const std::vector<Command> &m_commands;
    Outbox m_outbox;
    bool m_outboxIsSpent = false;
    Workload m_workload;
    AttemptTable m_attempts;
    std::unique_ptr<Caller> m_caller;
    Outlook m_outlook;
    std::size_t m_nextCommand = 0;
    Time m_lastRound{};
    int m_peakInFlight = 0;
};

} // namespace qs
