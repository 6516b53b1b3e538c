#include "slot_rule.h"

#include <algorithm>

namespace qs {
namespace {

/// A window that grows by one while all goes well, and shrinks by a factor under overload.
class AdaptiveRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    void attemptEnded(Time now, const AttemptReport &report) override
    {
        const AdaptiveSettings &settings = scenario().client.adaptive;
        if (isSuccess(report.status)) {
            if (++m_successes >= limit() && limit() < settings.max) {
                m_successes = 0;
                setLimit(now, limit() + 1);
            }
            return;
        }
        m_successes = 0;
        // One burst of refusals is one signal, so those sent before the last cut say nothing new.
        if (isOverload(report.status) && report.startTick > m_cutTick) {
            m_cutTick = report.endTick;
            constexpr double kRoundingSlack = 1e-7; // 100 * 0.29 is 28.999...
            const int cut = static_cast<int>(limit() * settings.backoff + kRoundingSlack);
            setLimit(now, std::min(limit(), std::max(cut, settings.min)));
        }
    }

private:
    int m_successes = 0;
    std::uint32_t m_cutTick = 0;
};

} // namespace

std::unique_ptr<SlotRule> makeAdaptiveRule(const Scenario &scenario, EventSink &events)
{
    return std::make_unique<AdaptiveRule>(scenario, events);
}

} // namespace qs
