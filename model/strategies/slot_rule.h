#pragma once

#include "settings.h"
#include "slot_count.h"

namespace qs {

/// Why the queue stands still, and until when if that is known.
struct Blockage
{
    Gate gate = Gate::Open;
    Time until = kNever;

    bool operator==(const Blockage &) const = default;
};

// What a rule is told. The count of slots has changed by then.
struct SlotTaken
{
};
struct SlotFreed
{
};
struct LimitRaised
{
};
/// A job has entered the empty queue.
struct QueueFormed
{
};
/// A round has left no job in the queue.
struct QueueEmpty
{
};

/// Not for a bystander's attempt, nor for one that a person cancelled.
struct AttemptFinished
{
    Status status = Status::None;
    std::uint64_t order = 0;        ///< Its place among all attempts, by start, from 1.
    std::uint64_t startedSoFar = 0; ///< The place of the latest.
    Time took{};
};

using SlotNews =
    std::variant<SlotTaken, SlotFreed, LimitRaised, QueueFormed, QueueEmpty, AttemptFinished>;

/// The sliding window, which refills a freed slot at once.
inline Blockage windowBlockage(const SlotCount &count)
{
    return {count.hasFree() ? Gate::Open : Gate::SlotsTaken};
}

/// How a strategy differs from the sliding window in when a job may have a slot.
class SlotRule
{
public:
    SlotRule(const ClientSettings &client, SlotCount &count) : m_client(client), m_count(count) {}
    SlotRule(const SlotRule &) = delete;
    SlotRule &operator=(const SlotRule &) = delete;
    virtual ~SlotRule() = default;

    /// May the head of the queue have a slot now? If not, the client asks again at `until`, and
    /// after any news.
    virtual Blockage blockage(Time /*now*/) const { return windowBlockage(m_count); }

    virtual void notice(Time now, const SlotNews &news) = 0;

protected:
    const ClientSettings &client() const { return m_client; }
    SlotCount &slotCount() const { return m_count; }

private:
    const ClientSettings &m_client;
    SlotCount &m_count;
};

} // namespace qs
