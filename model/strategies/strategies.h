#pragma once

#include "slot_rule.h"

#include <QtGlobal>

#include <memory>
#include <span>

namespace qs {

/// What a strategy says of itself. The reader, the trace, the sentences and the painters ask this,
/// and know no strategy by name.
struct Strategy
{
    const char *name;  ///< In a file.
    const char *label; ///< For people, before translation.
    /// Without this, or if it gives null, the slots are a sliding window.
    std::unique_ptr<SlotRule> (*makeRule)(const ClientSettings &, SlotCount &) = nullptr;

    Time queueTimeout = kNever; ///< Unless the scenario gives one.
    bool needsLimit = true;
    bool takesFaults = false;
    /// No slot is ever free while a job could start. The client asserts it.
    bool refillsAtOnce = false;
    bool startsInBatches = false;
    bool lendsObjects = false; ///< Each slot needs an object from the pool.
    bool movesLimit = false;
};

template <typename Rule>
std::unique_ptr<SlotRule> makeRuleOf(const ClientSettings &client, SlotCount &count)
{
    return std::make_unique<Rule>(client, count);
}

/// A `StrategyId` is an index of these.
std::span<const Strategy *const> strategies();

inline const Strategy &strategyOf(const ClientSettings &client)
{
    return *strategies()[static_cast<std::size_t>(client.strategy)];
}

} // namespace qs
