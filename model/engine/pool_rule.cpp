#include "ordered_queue.h"
#include "slot_rule.h"

#include <cassert>
#include <deque>
#include <unordered_map>

namespace qs {
namespace {

/// Slots are objects that a factory makes, checks and destroys.
class PoolRule final : public SlotRule
{
public:
    PoolRule(const Scenario &scenario, EventSink &events)
        : SlotRule(scenario, events), m_settings(scenario.client.pool)
    {
        setState(Time(), PoolState::Starting);
    }

    Blockage blockage(Time now) const override;
    void take(Time now, JobId job) override;
    void release(Time now, JobId job) override;
    void obey(Time now, const Command &command) override;
    void attemptEnded(Time now, const AttemptReport &report) override;
    void beginRound(Time now) override;
    void endRound(Time now, Demand demand) override;
    Time nextWake() const override { return std::min(nextDue(m_tasks), m_upkeepAt); }

    int slotsOnTheirWay() const override { return idle() + m_creating + m_validating; }
    bool refusesNewJobs() const override { return m_state >= PoolState::Stopping; }
    bool refusesWaitingJobs() const override { return m_broken; }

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
        bool operator>(const Task &other) const { return other < *this; }
    };

    using Shelf = std::deque<Object>; ///< Longest idle first.

    int idle() const { return static_cast<int>(m_idle.size() + m_checked.size()); }
    int size() const { return slotsOnTheirWay() + inUse(); }
    int minimum() const { return refusesNewJobs() ? 0 : std::min(m_settings.min, limit()); }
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
    void report(Time now, const Object &object, ObjectState state, ObjectCause cause,
                std::int64_t value = 0);

    const PoolSettings &m_settings;
    PoolState m_state = PoolState::Starting;
    Shelf m_idle;
    Shelf m_checked; ///< Idle too, and just validated for jobs that still wait.
    std::unordered_map<JobId, Object> m_borrowed;
    OrderedQueue<Task> m_tasks;
    std::uint32_t m_lastId = 0;
    int m_creating = 0;
    int m_validating = 0;
    int m_checkingForLoan = 0;
    int m_createErrors = 0;
    bool m_broken = false;
    Time m_restUntil{};
    Time m_upkeepAt = kNever;
};

bool PoolRule::hasObjectToLend() const
{
    return !(m_settings.validateOnDispatch ? m_checked : m_idle).empty();
}

Blockage PoolRule::blockage(Time now) const
{
    if (inUse() >= limit())
        return {Gate::SlotsTaken};
    if (hasObjectToLend())
        return {};
    if (m_validating > 0 || !m_idle.empty())
        return {Gate::PoolValidating};
    if (m_creating == 0 && now < m_restUntil)
        return {Gate::PoolResting, m_restUntil};
    return {Gate::PoolCreating};
}

void PoolRule::take(Time now, JobId job)
{
    const Object object = takeFrom(m_settings.validateOnDispatch ? m_checked : m_idle);
    m_borrowed.emplace(job, object);
    SlotRule::take(now, job);
    report(now, object, ObjectState::Borrowed, ObjectCause::None, number(job));
}

void PoolRule::release(Time now, JobId job)
{
    const Object object = m_borrowed.extract(job).mapped();
    SlotRule::release(now, job);
    if (object.spoiled)
        begin(now, Work::Destroy, object, ObjectCause::AttemptFailed);
    else if (m_settings.validateOnReturn)
        begin(now, Work::CheckAfterLoan, object, ObjectCause::Returned);
    else
        shelve(now, m_idle, object, ObjectCause::Returned);
}

void PoolRule::obey(Time now, const Command &command)
{
    SlotRule::obey(now, command);
    if (command.verb == Verb::PoolClear) {
        while (idle() > 0)
            destroyOldest(now, ObjectCause::Cleared);
    } else if (command.verb == Verb::PoolStop && !refusesNewJobs()) {
        setState(now, PoolState::Stopping);
    } else if (command.verb == Verb::PoolStart && refusesNewJobs()) {
        m_broken = false;
        m_createErrors = 0;
        setState(now, PoolState::Starting);
    }
}

void PoolRule::attemptEnded(Time /*now*/, const AttemptReport &report)
{
    if (m_settings.destroyOnError && !isSuccess(report.status))
        m_borrowed.at(report.job).spoiled = true;
}

void PoolRule::beginRound(Time now)
{
    while (nextDue(m_tasks) <= now)
        finish(now, m_tasks.pop());
}

void PoolRule::endRound(Time now, Demand demand)
{
    // A check holds only for the jobs that it was made for.
    while (std::ssize(m_checked) > demand.waiting) {
        const Object object = m_checked.back();
        m_checked.pop_back();
        m_idle.insert(std::ranges::upper_bound(m_idle, object.idleSince, {}, &Object::idleSince),
                      object);
    }

    while (idle() > 0 && (size() > limit() || (refusesNewJobs() && idle() > demand.waiting)))
        destroyOldest(now, ObjectCause::Unwanted);
    while (expiry(demand.waiting) <= now)
        destroyOldest(now, ObjectCause::IdleTooLong);

    while (m_settings.validateOnDispatch && !demand.held && !m_idle.empty()
           && demand.waiting > m_checkingForLoan + std::ssize(m_checked))
        begin(now, Work::CheckForLoan, takeFrom(m_idle));

    const auto wantsMore = [&] {
        return size() < limit() && (size() < minimum() || demand.waiting > slotsOnTheirWay());
    };
    while (now >= m_restUntil && wantsMore())
        begin(now, Work::Create, {++m_lastId});
    m_upkeepAt = std::min(expiry(demand.waiting), wantsMore() ? m_restUntil : kNever);

    if (m_state == PoolState::Starting && size() - m_creating >= minimum())
        setState(now, PoolState::Started);
    if (m_state == PoolState::Stopping && size() == 0 && m_tasks.empty() && demand.waiting == 0)
        setState(now, PoolState::Stopped);
}

Draw PoolRule::draw(const Object &object, Purpose purpose) const
{
    return {scenario().seed, object.id, object.checks, purpose};
}

void PoolRule::begin(Time now, Work work, Object object, ObjectCause cause)
{
    const auto start = [&](ObjectState state, const Distribution &duration, Purpose purpose) {
        const Time done = now + duration.sampleTime(draw(object, purpose), object.id - 1);
        m_tasks.push({done, work, object});
        report(now, object, state, cause, done.count());
    };
    if (work == Work::Create) {
        ++m_creating;
        start(ObjectState::Creating, m_settings.createMs, Purpose::Create);
    } else if (work == Work::Destroy) {
        start(ObjectState::Destroying, m_settings.destroyMs, Purpose::Destroy);
    } else {
        ++m_validating;
        ++object.checks;
        m_checkingForLoan += work == Work::CheckForLoan ? 1 : 0;
        start(ObjectState::Validating, m_settings.validateMs, Purpose::Validate);
    }
}

void PoolRule::finish(Time now, const Task &task)
{
    if (task.work == Work::Create) {
        finishCreating(now, task.object);
        return;
    }
    if (task.work == Work::Destroy) {
        report(now, task.object, ObjectState::Gone, ObjectCause::None);
        return;
    }
    const bool forLoan = task.work == Work::CheckForLoan;
    --m_validating;
    m_checkingForLoan -= forLoan ? 1 : 0;
    if (draw(task.object, Purpose::Invalid).happens(m_settings.invalidRate)) {
        m_restUntil = now + m_settings.retry;
        begin(now, Work::Destroy, task.object, ObjectCause::Invalid);
    } else {
        shelve(now, forLoan ? m_checked : m_idle, task.object, ObjectCause::Valid);
    }
}

void PoolRule::finishCreating(Time now, const Object &object)
{
    --m_creating;
    if (!draw(object, Purpose::CreateError).happens(m_settings.createErrorRate)) {
        shelve(now, m_idle, object, ObjectCause::Created);
        return;
    }
    report(now, object, ObjectState::Gone, ObjectCause::CreateFailed);
    m_restUntil = now + m_settings.retry;
    if (++m_createErrors > m_settings.stopAfterCreateErrors) {
        m_broken = true;
        if (!refusesNewJobs())
            setState(now, PoolState::Stopping);
    }
}

void PoolRule::shelve(Time now, Shelf &shelf, Object object, ObjectCause cause)
{
    object.idleSince = now;
    shelf.push_back(object);
    report(now, object, ObjectState::Idle, cause);
}

PoolRule::Object PoolRule::takeFrom(Shelf &shelf) const
{
    assert(!shelf.empty());
    const bool latest = m_settings.reuse == Order::Lifo;
    const Object object = latest ? shelf.back() : shelf.front();
    latest ? shelf.pop_back() : shelf.pop_front();
    return object;
}

PoolRule::Shelf &PoolRule::oldestShelf()
{
    const bool checkedIsOlder =
        m_idle.empty()
        || (!m_checked.empty() && m_checked.front().idleSince < m_idle.front().idleSince);
    return checkedIsOlder ? m_checked : m_idle;
}

void PoolRule::destroyOldest(Time now, ObjectCause cause)
{
    Shelf &shelf = oldestShelf();
    const Object object = shelf.front();
    shelf.pop_front();
    begin(now, Work::Destroy, object, cause);
}

// An object that a waiting job needs is spared the idle timeout: it would be made again at once.
Time PoolRule::expiry(int waiting)
{
    if (idle() == 0)
        return kNever;
    const bool spare = size() > minimum() && idle() > waiting;
    return after(oldestShelf().front().idleSince,
                 std::min(m_settings.maxIdle, spare ? m_settings.idleTimeout : kNever));
}

void PoolRule::setState(Time now, PoolState state)
{
    m_state = state;
    record(Event::of(EventKind::PoolChanged, now, 0, state));
}

void PoolRule::report(Time now, const Object &object, ObjectState state, ObjectCause cause,
                      std::int64_t value)
{
    record(Event::of(EventKind::ObjectMoved, now, value, state, object.id,
                     static_cast<std::uint32_t>(cause)));
}

} // namespace

std::unique_ptr<SlotRule> makePoolRule(const Scenario &scenario, EventSink &events)
{
    return std::make_unique<PoolRule>(scenario, events);
}

} // namespace qs
