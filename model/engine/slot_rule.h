#pragma once

#include "event.h"
#include "scenario.h"

#include <memory>

namespace qs {

/// Why the queue stands still, and until when if that is known.
struct Blockage
{
    Gate gate = Gate::Open;
    Time until = kNever;

    bool operator==(const Blockage &) const = default;
};

struct Demand
{
    int waiting = 0; ///< Jobs in the queue.
    bool held = false;
};

struct AttemptReport
{
    JobId job = JobId::None;
    Status status = Status::None;
    /// Readings of a counter that only grows, which orders what happens within one instant.
    std::uint32_t startTick = 0;
    std::uint32_t endTick = 0;
};

/// A strategy: the rule for when a job may have a slot. This base class is the sliding window,
/// which refills a freed slot at once; the others override what they do differently.
class SlotRule
{
public:
    SlotRule(const Scenario &scenario, EventSink &events);
    SlotRule(const SlotRule &) = delete;
    SlotRule &operator=(const SlotRule &) = delete;
    virtual ~SlotRule() = default;

    int limit() const { return m_limit; }
    int inUse() const { return m_inUse; }

    /// May the head of the queue have a slot now?
    virtual Blockage blockage(Time now) const;
    virtual void take(Time now, JobId job);
    virtual void release(Time now, JobId job);
    /// Whether the slot of a job that has failed stays taken for good.
    virtual bool leaksOnFailure() const { return false; }

    virtual void obey(Time now, const Command &command);
    virtual void jobQueued(Time /*now*/, int /*waiting*/) {}
    virtual void attemptEnded(Time /*now*/, const AttemptReport & /*report*/) {}

    /// The first and the last call of each round.
    virtual void beginRound(Time /*now*/) {}
    virtual void endRound(Time /*now*/, Demand /*demand*/) {}
    /// The rule's own next timer. It keeps a run going only while a job could use a slot.
    virtual Time nextWake() const { return kNever; }

    /// Waiting jobs whose slot is on its way, which `queue.max` does not count.
    virtual int slotsOnTheirWay() const { return 0; }
    virtual bool refusesNewJobs() const { return false; }
    virtual bool refusesWaitingJobs() const { return false; }

protected:
    void setLimit(Time now, int limit);
    const Scenario &scenario() const { return m_scenario; }
    void record(const Event &event) { m_events.record(event); }

private:
    const Scenario &m_scenario;
    EventSink &m_events;
    int m_limit = 0;
    int m_inUse = 0;
};

} // namespace qs
