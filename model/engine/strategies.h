#pragma once

#include "slot_rule.h"

#include <memory>
#include <span>

namespace qs {

using SlotRuleMaker = std::unique_ptr<SlotRule>(const Scenario &, EventSink &);

struct StrategyEntry
{
    const char *name;  ///< In a file.
    const char *label; ///< For people, before translation.
    SlotRuleMaker *make;
};

/// A `Strategy` is an index of these.
std::span<const StrategyEntry> strategies();

/// The rule that the scenario asks for.
SlotRuleMaker makeSlotRule;

} // namespace qs
