#include "slot_rule.h"

#include <deque>

// The sliding window is `SlotRule` itself. Here are two that are wrong on purpose, in the ways
// that hand-written limiters are.

namespace qs {
namespace {

class LeakingRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    bool leaksOnFailure() const override { return true; }
};

/// Checks for a free slot, and claims it a little later without checking again.
class LateClaimRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    Blockage blockage(Time now) const override
    {
        if (m_claims.empty())
            return {Gate::SlotsTaken};
        return m_claims.front() <= now ? Blockage{} : Blockage{Gate::LateClaim, m_claims.front()};
    }

    void take(Time now, JobId job) override
    {
        m_claims.pop_front();
        SlotRule::take(now, job);
        check(now);
    }

    void release(Time now, JobId job) override
    {
        SlotRule::release(now, job);
        check(now);
    }

    void obey(Time now, const Command &command) override
    {
        const int before = limit();
        SlotRule::obey(now, command);
        if (limit() > before)
            check(now);
    }

    void jobQueued(Time now, int waiting) override
    {
        if (waiting > 1)
            return;
        lapseBefore(now);
        if (m_claims.empty())
            check(now);
    }

    void endRound(Time now, Demand demand) override
    {
        if (demand.waiting == 0)
            lapseBefore(now + Time(1));
    }

private:
    void check(Time now)
    {
        if (inUse() < limit())
            m_claims.push_back(now + kLateClaimDelay);
    }

    void lapseBefore(Time moment)
    {
        while (!m_claims.empty() && m_claims.front() < moment)
            m_claims.pop_front();
    }

    std::deque<Time> m_claims;
};

} // namespace

std::unique_ptr<SlotRule> makeWindowRule(const Scenario &scenario, EventSink &events)
{
    if (scenario.client.fault == Fault::LateClaim)
        return std::make_unique<LateClaimRule>(scenario, events);
    if (scenario.client.fault == Fault::LeakOnError)
        return std::make_unique<LeakingRule>(scenario, events);
    return std::make_unique<SlotRule>(scenario, events);
}

} // namespace qs
