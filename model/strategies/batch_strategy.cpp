#include "strategies.h"

namespace qs {
namespace {

/// The jobs that leave the queue at one instant are a batch, and the next waits for all of them.
class BatchRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    Blockage blockage(Time now) const override
    {
        if (slotCount().inUse() > 0) {
            const bool hasRoom = now == m_leftAt && m_size < slotCount().limit();
            return {hasRoom ? Gate::Open : Gate::BatchRunning};
        }
        return now < m_nextAt ? Blockage{Gate::BatchPause, m_nextAt} : Blockage{};
    }

    void notice(Time now, const SlotNews &news) override
    {
        if (std::holds_alternative<SlotTaken>(news)) {
            m_size = slotCount().inUse() == 1 ? 1 : m_size + 1;
            m_leftAt = now;
        } else if (std::holds_alternative<SlotFreed>(news)) {
            m_nextAt = now + client().batchPause;
        }
    }

private:
    int m_size = 0;
    Time m_leftAt{};
    Time m_nextAt{};
};

} // namespace

extern const Strategy kBatchStrategy{.name = "batch",
                                     .label = QT_TRANSLATE_NOOP("qs::Tr", "Batches"),
                                     .makeRule = makeRuleOf<BatchRule>,
                                     .startsInBatches = true};

} // namespace qs
