#include "slot_rule.h"

namespace qs {
namespace {

/// The jobs that leave the queue at one instant are a batch, and the next waits for all of them.
class BatchRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    Blockage blockage(Time now) const override
    {
        if (inUse() > 0)
            return {now == m_leftAt && m_size < limit() ? Gate::Open : Gate::BatchRunning};
        return now < m_nextAt ? Blockage{Gate::BatchPause, m_nextAt} : Blockage{};
    }

    void take(Time now, JobId job) override
    {
        m_size = inUse() == 0 ? 1 : m_size + 1;
        m_leftAt = now;
        SlotRule::take(now, job);
    }

    void release(Time now, JobId job) override
    {
        SlotRule::release(now, job);
        m_nextAt = now + scenario().client.batchPause;
    }

private:
    int m_size = 0;
    Time m_leftAt{};
    Time m_nextAt{};
};

} // namespace

std::unique_ptr<SlotRule> makeBatchRule(const Scenario &scenario, EventSink &events)
{
    return std::make_unique<BatchRule>(scenario, events);
}

} // namespace qs
