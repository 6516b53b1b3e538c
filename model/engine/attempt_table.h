#pragma once

#include "event.h"
#include "id_map.h"
#include "messages.h"
#include "ordered_queue.h"

namespace qs {

struct AttemptStart
{
    std::uint64_t order = 0; ///< Its place among all attempts, from 1.
    Time at{};
};

/// The attempts that are in flight, each with its deadline. A job may have several.
class AttemptTable
{
public:
    /// What the driver must do about an attempt goes into `outbox`.
    AttemptTable(Outbox &outbox, EventFan &events);

    int size() const { return m_attempts.size(); }
    bool contains(AttemptId id) const { return m_attempts.contains(id); }
    /// Those of one job, oldest first, given the job's latest attempt.
    std::vector<AttemptId> inFlightUpTo(AttemptId latest) const;
    std::uint64_t startedSoFar() const { return m_started; }

    void start(Time now, const Request &request, Time deadline = kNever);
    /// Unset if it was not in flight.
    std::optional<AttemptStart> end(Time now, AttemptId id, Status status);
    /// Like `start`, for an attempt that the job's phase does not stand for.
    void startExtra(Time now, const Request &request, Time deadline);
    /// Like `start`, for an attempt of a job that has another in flight.
    void startHedge(Time now, const Request &request, Time deadline = kNever);
    /// Has the driver close its connection. It stays in flight until `end`.
    void abort(AttemptId id) { m_outbox.aborts.push_back(id); }

    /// Drops the first deadlines while their attempts have ended, and says whether one is left.
    bool hasDeadline()
    {
        m_deadlines.skipStale(
            [this](const Deadline &deadline) { return m_attempts.contains(deadline.attempt); });
        return !m_deadlines.empty();
    }
    /// May be that of an attempt which has ended since `hasDeadline`.
    Time nextDeadline() const { return nextDue(m_deadlines); }
    AttemptId takeOverdue() { return m_deadlines.pop().id; }

private:
    struct Deadline
    {
        Time at;
        AttemptId id;
        Handle attempt;

        bool operator<(const Deadline &other) const
        {
            return at != other.at ? at < other.at : id < other.id;
        }
    };

    struct Attempt
    {
        AttemptStart start;
        bool isExtra = false;
    };

    Outbox &m_outbox;
    EventFan &m_events;
    IdMap<AttemptId, Attempt> m_attempts;
    OrderedQueue<Deadline> m_deadlines;
    std::uint64_t m_started = 0;
};

} // namespace qs
