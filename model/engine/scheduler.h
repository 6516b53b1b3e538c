#pragma once

#include "caller.h"

#include <memory>

namespace qs {

class BuiltInCaller;

/// The client's side of a run. It plays each round of an instant between the workload, the timed
/// commands, the attempts in flight and the caller. A driver hands it the time and the replies.
class Scheduler
{
public:
    /// Both must outlive the scheduler. With no `makeCaller`, the scenario's client is the caller.
    /// A driver that knows when it next has something to do says so in `nextEvent`.
    Scheduler(const Scenario &scenario, EventFan &events, const CallerMaker &makeCaller = {},
              const std::function<Time()> &nextEvent = {});

    // Both ignore an attempt that has been given up.
    void bodySent(Time now, AttemptId id);
    void receive(Time now, const Reply &reply);
    /// Runs one round of the instant `now`. The result holds until the next round or reply.
    const Outbox &advance(Time now);

    // For an upload, whose one client is the built-in one.
    /// It is asked each time that a job gets its slot.
    void findBegunPartsWith(BegunPartsFinder finder);
    /// During one of the job's attempts: which of its parts the server turns out to have.
    void noteStoredParts(Time now, JobId job, const std::vector<bool> &stored);

    /// Call it after inserting a command into the scenario, which may be at any time from the last
    /// round on.
    void findNextCommand();

    Time nextWake() const { return earliest(m_outlook.nextWake, m_nextCommandAt); }
    /// Every job has ended, and no command is left.
    bool isComplete() const
    {
        return m_workload.hasEveryJobEnded() && m_nextCommandAt == kNever && !m_outlook.mayTryAgain;
    }
    /// Only a reply could move a job now.
    bool isIdle() const { return m_outlook.isIdle && m_nextCommandAt == kNever; }
    bool hasHalted() const { return m_outlook.hasHalted; }
    void explainHalt(RunEnd &end) const { m_caller->explainHalt(end); }
    int inFlight() const { return m_attempts.size(); }
    std::uint32_t clientOf(JobId job) const { return m_workload.clientOf(job); }
    Totals totals(Time now) const;
    EndReason causeOfTooManyEvents() const { return m_caller->causeOfTooManyEvents(); }

private:
    /// Calls `act` with the caller, as its own class where that is known, so that it can be
    /// inlined.
    template <typename Act>
    void withCaller(Act act);
    void timeOutAttempts(Time now);
    void obey(Time now, const Command &command);
    /// Not simply at the start of a round, since a reply before that can abort hedged requests.
    void clearSpentOutbox()
    {
        if (m_outboxIsSpent) {
            m_outbox.clear();
            m_outboxIsSpent = false;
        }
    }

    const std::vector<Command> &m_commands;
    Outbox m_outbox;
    bool m_outboxIsSpent = false;
    Workload m_workload;
    AttemptTable m_attempts;
    std::unique_ptr<Caller> m_caller;
    BuiltInCaller *m_builtIn = nullptr; ///< The same, if it is one.
    Outlook m_outlook;
    std::size_t m_nextCommand = 0;
    Time m_nextCommandAt = kNever;
    Time m_lastRound{};
    int m_peakInFlight = 0;
};

} // namespace qs
