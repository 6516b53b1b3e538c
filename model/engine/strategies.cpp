#include "strategies.h"

#include <QtGlobal>

namespace qs {

// Each stands in a file of its own, NAME_rule.cpp.
SlotRuleMaker makeWindowRule, makeBatchRule, makePoolRule, makeAdaptiveRule;

std::span<const StrategyEntry> strategies()
{
    // It begins with those that `Strategy` names, in that order.
    static constexpr StrategyEntry kTable[] = {
        {"window", QT_TRANSLATE_NOOP("qs::Tr", "Sliding window"), makeWindowRule},
        {"batch", QT_TRANSLATE_NOOP("qs::Tr", "Batches"), makeBatchRule},
        {"pool", QT_TRANSLATE_NOOP("qs::Tr", "Object pool"), makePoolRule},
        {"adaptive", QT_TRANSLATE_NOOP("qs::Tr", "Adaptive limit"), makeAdaptiveRule},
    };
    return kTable;
}

std::unique_ptr<SlotRule> makeSlotRule(const Scenario &scenario, EventSink &events)
{
    return strategies()[static_cast<std::size_t>(scenario.client.strategy)].make(scenario, events);
}

} // namespace qs
