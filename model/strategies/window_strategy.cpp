#include "strategies.h"

#include <deque>

namespace qs {
namespace {

/// Wrong on purpose, as hand-written limiters are: it checks for a free slot, and claims it a
/// little later without checking again.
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

    void notice(Time now, const SlotNews &news) override
    {
        std::visit(Overloaded{[&](SlotTaken) {
                                  m_claims.pop_front();
                                  check(now);
                              },
                              [&](SlotFreed) { check(now); }, [&](LimitRaised) { check(now); },
                              [&](QueueFormed) {
                                  lapseBefore(now);
                                  if (m_claims.empty())
                                      check(now);
                              },
                              [&](QueueEmpty) { lapseBefore(now + Time(1)); },
                              [](const AttemptFinished &) {}},
                   news);
    }

private:
    void check(Time now)
    {
        if (slotCount().hasFree())
            m_claims.push_back(now + kLateClaimDelay);
    }

    void lapseBefore(Time moment)
    {
        while (!m_claims.empty() && m_claims.front() < moment)
            m_claims.pop_front();
    }

    std::deque<Time> m_claims;
};

std::unique_ptr<SlotRule> makeWindowRule(const ClientSettings &client, SlotCount &count)
{
    return client.fault == Fault::LateClaim ? makeRuleOf<LateClaimRule>(client, count) : nullptr;
}

} // namespace

extern const Strategy kWindowStrategy{.name = "window",
                                      .label = QT_TRANSLATE_NOOP("qs::Tr", "Sliding window"),
                                      .makeRule = makeWindowRule,
                                      .needsLimit = false,
                                      .takesFaults = true,
                                      .refillsAtOnce = true};

} // namespace qs
