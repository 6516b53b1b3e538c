#pragma once

#include "ordered_queue.h"
#include "scenario.h"
#include "slot_rule.h"

#include <deque>
#include <unordered_map>

namespace qs {

/// Objects that a factory makes, checks and destroys. A job borrows one with its slot.
class ObjectPool
{
public:
    struct Demand
    {
        int waiting = 0; ///< Jobs in the queue.
        bool held = false;
    };

    /// The limit of `count` is the most objects that it keeps.
    ObjectPool(const Scenario &scenario, std::uint32_t client, const SlotCount &count,
               EventSink &events);

    /// Whether there is an object for a job that has a slot to go to.
    Blockage blockage(Time now) const;
    void lend(Time now, JobId job);
    /// An attempt has failed on the job's object.
    void noteFailure(JobId job);
    void takeBack(Time now, JobId job);
    void obey(Time now, const Action &action);

    /// At the start of a round.
    void finishWork(Time now);
    /// At the end of one: makes, checks and destroys what the queue calls for.
    void meetDemand(Time now, Demand demand);
    Time nextWake() const { return std::min(nextDue(m_tasks), m_upkeepAt); }

    /// `queue.max` does not count the jobs that these are for.
    int objectsOnTheirWay() const { return idle() + m_creating + m_validating; }
    bool refusesNewJobs() const { return m_state >= PoolState::Stopping; }
    bool refusesWaitingJobs() const { return m_broken; }
    /// For very many tries, no object could be made, or none has passed its check.
    bool keepsFailing() const;

private:
    struct Object
    {
        std::uint32_t id = 0;
        std::uint32_t checks = 0;
        Time idleSince{};
        bool spoiled = false;
    };

    enum class Work : std::uint8_t { Create, CheckForLoan, CheckAfterLoan, Destroy };

    /// What the factory is doing to one object.
    struct Task
    {
        Time at;
        Work work;
        Object object;

        bool operator<(const Task &other) const
        {
            return std::pair(at, object.id) < std::pair(other.at, other.object.id);
        }
    };

    using Shelf = std::deque<Object>; ///< Longest idle first.

    int idle() const { return static_cast<int>(m_idle.size() + m_checked.size()); }
    int size() const { return objectsOnTheirWay() + m_slots.inUse(); }
    int minimum() const { return refusesNewJobs() ? 0 : std::min(m_settings.min, m_slots.limit()); }
    bool hasObjectToLend() const;
    Draw draw(const Object &object, Purpose purpose) const;

    void begin(Time now, Work work, Object object, ObjectCause cause = ObjectCause::None);
    void finish(Time now, const Task &task);
    void finishCreating(Time now, const Object &object);
    void shelve(Time now, Shelf &shelf, Object object, ObjectCause cause);
    Object takeFrom(Shelf &shelf) const;
    Shelf &oldestShelf();
    void destroyOldest(Time now, ObjectCause cause);
    Time expiry(int waiting);
    void setState(Time now, PoolState state);

    const PoolSettings &m_settings;
    std::uint64_t m_seed;
    std::uint32_t m_client;
    std::uint32_t m_clients;
    const SlotCount &m_slots;
    EventSink &m_events;
    PoolState m_state = PoolState::Starting;
    Shelf m_idle;
    Shelf m_checked; ///< Idle too, and just validated for jobs that still wait.
    std::unordered_map<JobId, Object> m_borrowed;
    OrderedQueue<Task> m_tasks;
    std::uint32_t m_begun = 0; ///< Objects that it has begun to make.
    int m_creating = 0;
    int m_validating = 0;
    int m_checkingForLoan = 0;
    int m_createErrors = 0;
    int m_createErrorsInARow = 0;
    int m_failedChecksInARow = 0;
    bool m_broken = false;
    Time m_restUntil{};
    Time m_upkeepAt = kNever;
};

} // namespace qs
