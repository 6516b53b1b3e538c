#include "object_pool.h"

namespace qs {

ObjectPool::ObjectPool(const Scenario &scenario, std::uint32_t client, const SlotCount &count,
                       EventSink &events)
    : m_settings(scenario.client.pool), m_seed(scenario.seed), m_client(client),
      m_clients(scenario.clients), m_slots(count), m_events(events)
{
    setState(Time(), PoolState::Starting);
}

bool ObjectPool::keepsFailing() const
{
    constexpr int kVeryMany = 1000;
    return std::max(m_createErrorsInARow, m_failedChecksInARow) >= kVeryMany;
}

bool ObjectPool::hasObjectToLend() const
{
    return !(m_settings.validateOnDispatch ? m_checked : m_idle).empty();
}

[[gnu::noinline]] Blockage ObjectPool::blockage(Time now) const
{
    if (hasObjectToLend())
        return {};
    if (m_validating > 0 || !m_idle.empty())
        return {Gate::PoolValidating};
    if (m_creating == 0 && now < m_restUntil)
        return {Gate::PoolResting, m_restUntil};
    return {Gate::PoolCreating};
}

[[gnu::noinline]] void ObjectPool::lend(Time now, JobId job)
{
    const Object object = takeFrom(m_settings.validateOnDispatch ? m_checked : m_idle);
    m_borrowed.emplace(job, object);
    assert(std::ssize(m_borrowed) == m_slots.inUse());
    m_events.record(
        {now, ObjectMoved{.object = object.id, .state = ObjectState::Borrowed, .borrower = job}});
}

[[gnu::noinline]] void ObjectPool::takeBack(Time now, JobId job)
{
    const Object object = m_borrowed.extract(job).mapped();
    assert(std::ssize(m_borrowed) == m_slots.inUse());
    if (object.spoiled)
        begin(now, Work::Destroy, object, ObjectCause::AttemptFailed);
    else if (m_settings.validateOnReturn)
        begin(now, Work::CheckAfterLoan, object, ObjectCause::Returned);
    else
        shelve(now, m_idle, object, ObjectCause::Returned);
}

void ObjectPool::obey(Time now, const Action &action)
{
    if (std::holds_alternative<ClearPool>(action)) {
        while (idle() > 0)
            destroyOldest(now, ObjectCause::Cleared);
    } else if (std::holds_alternative<StopPool>(action) && !refusesNewJobs()) {
        setState(now, PoolState::Stopping);
    } else if (std::holds_alternative<StartPool>(action) && refusesNewJobs()) {
        m_broken = false;
        m_createErrors = 0;
        setState(now, PoolState::Starting);
    }
}

[[gnu::noinline]] void ObjectPool::noteFailure(JobId job)
{
    if (m_settings.destroyOnError)
        m_borrowed.at(job).spoiled = true;
}

[[gnu::noinline]] void ObjectPool::finishWork(Time now)
{
    while (nextDue(m_tasks) <= now)
        finish(now, m_tasks.pop());
}

[[gnu::noinline]] void ObjectPool::meetDemand(Time now, Demand demand)
{
    // A check holds only for the jobs that it was made for.
    while (std::ssize(m_checked) > demand.waiting) {
        const Object object = m_checked.back();
        m_checked.pop_back();
        m_idle.insert(std::ranges::upper_bound(m_idle, object.idleSince, {}, &Object::idleSince),
                      object);
    }

    while (idle() > 0
           && (size() > m_slots.limit() || (refusesNewJobs() && idle() > demand.waiting)))
        destroyOldest(now, ObjectCause::Unwanted);
    while (expiry(demand.waiting) <= now)
        destroyOldest(now, ObjectCause::IdleTooLong);

    while (m_settings.validateOnDispatch && !demand.held && !m_idle.empty()
           && demand.waiting > m_checkingForLoan + std::ssize(m_checked))
        begin(now, Work::CheckForLoan, takeFrom(m_idle));

    const auto wantsMore = [&] {
        return size() < m_slots.limit()
               && (size() < minimum() || demand.waiting > objectsOnTheirWay());
    };
    while (now >= m_restUntil && wantsMore())
        begin(now, Work::Create, {m_begun++ * m_clients + m_client + 1});
    m_upkeepAt = std::min(expiry(demand.waiting), wantsMore() ? m_restUntil : kNever);

    if (m_state == PoolState::Starting && size() - m_creating >= minimum())
        setState(now, PoolState::Started);
    if (m_state == PoolState::Stopping && size() == 0 && m_tasks.empty() && demand.waiting == 0)
        setState(now, PoolState::Stopped);
}

Draw ObjectPool::draw(const Object &object, Purpose purpose) const
{
    return {m_seed, object.id, object.checks, purpose};
}

void ObjectPool::begin(Time now, Work work, Object object, ObjectCause cause)
{
    const auto start = [&](ObjectState state, const Distribution &duration, Purpose purpose) {
        const Time done = now + duration.sampleTime(draw(object, purpose), object.id - 1);
        m_tasks.push({done, work, object});
        m_events.record({now, ObjectMoved{object.id, state, cause, done}});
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

void ObjectPool::finish(Time now, const Task &task)
{
    if (task.work == Work::Create) {
        finishCreating(now, task.object);
        return;
    }
    if (task.work == Work::Destroy) {
        m_events.record({now, ObjectMoved{task.object.id, ObjectState::Gone}});
        return;
    }
    const bool forLoan = task.work == Work::CheckForLoan;
    --m_validating;
    m_checkingForLoan -= forLoan ? 1 : 0;
    if (draw(task.object, Purpose::Invalid).happens(m_settings.invalidRate)) {
        m_restUntil = now + m_settings.retry;
        ++m_failedChecksInARow;
        begin(now, Work::Destroy, task.object, ObjectCause::Invalid);
    } else {
        m_failedChecksInARow = 0;
        shelve(now, forLoan ? m_checked : m_idle, task.object, ObjectCause::Valid);
    }
}

void ObjectPool::finishCreating(Time now, const Object &object)
{
    --m_creating;
    if (!draw(object, Purpose::CreateError).happens(m_settings.createErrorRate)) {
        m_createErrorsInARow = 0;
        shelve(now, m_idle, object, ObjectCause::Created);
        return;
    }
    m_events.record({now, ObjectMoved{object.id, ObjectState::Gone, ObjectCause::CreateFailed}});
    ++m_createErrorsInARow;
    m_restUntil = now + m_settings.retry;
    if (++m_createErrors > m_settings.stopAfterCreateErrors) {
        m_broken = true;
        if (!refusesNewJobs())
            setState(now, PoolState::Stopping);
    }
}

void ObjectPool::shelve(Time now, Shelf &shelf, Object object, ObjectCause cause)
{
    object.idleSince = now;
    shelf.push_back(object);
    m_events.record({now, ObjectMoved{object.id, ObjectState::Idle, cause}});
}

ObjectPool::Object ObjectPool::takeFrom(Shelf &shelf) const
{
    assert(!shelf.empty());
    const bool latest = m_settings.reuse == Order::Lifo;
    const Object object = latest ? shelf.back() : shelf.front();
    latest ? shelf.pop_back() : shelf.pop_front();
    return object;
}

ObjectPool::Shelf &ObjectPool::oldestShelf()
{
    const bool checkedIsOlder =
        m_idle.empty()
        || (!m_checked.empty() && m_checked.front().idleSince < m_idle.front().idleSince);
    return checkedIsOlder ? m_checked : m_idle;
}

void ObjectPool::destroyOldest(Time now, ObjectCause cause)
{
    Shelf &shelf = oldestShelf();
    const Object object = shelf.front();
    shelf.pop_front();
    begin(now, Work::Destroy, object, cause);
}

// An object that a waiting job needs is spared the idle timeout: it would be made again at once.
Time ObjectPool::expiry(int waiting)
{
    if (idle() == 0)
        return kNever;
    const bool spare = size() > minimum() && idle() > waiting;
    return after(oldestShelf().front().idleSince,
                 std::min(m_settings.maxIdle, spare ? m_settings.idleTimeout : kNever));
}

void ObjectPool::setState(Time now, PoolState state)
{
    m_state = state;
    m_events.record({now, PoolChanged{state, m_client}});
}

} // namespace qs
