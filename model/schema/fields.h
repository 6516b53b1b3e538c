#pragma once

#include "field_handle.h"

// The fields that code refers to by name. Their paths are spelled only in the tables of fields.

namespace qs::fields {

inline constexpr auto kName = kScenarioField<&Scenario::name>;
inline constexpr auto kDescription = kScenarioField<&Scenario::description>;
inline constexpr auto kSeed = kScenarioField<&Scenario::seed>;
inline constexpr auto kClients = kScenarioField<&Scenario::clients>;
inline constexpr auto kServers = kScenarioField<&Scenario::servers>;
inline constexpr auto kSizeScale = kScenarioField<&Scenario::scale, &ScaleSettings::size>;

inline constexpr auto kLimit = kScenarioField<&Scenario::client, &ClientSettings::limit>;
inline constexpr auto kStrategy = kScenarioField<&Scenario::client, &ClientSettings::strategy>;
inline constexpr auto kTimeout = kScenarioField<&Scenario::client, &ClientSettings::timeout>;
inline constexpr auto kStopOnError =
    kScenarioField<&Scenario::client, &ClientSettings::stopOnError>;
inline constexpr auto kFault = kScenarioField<&Scenario::client, &ClientSettings::fault>;
inline constexpr auto kAdaptiveMin =
    kScenarioField<&Scenario::client, &ClientSettings::adaptive, &AdaptiveSettings::min>;
inline constexpr auto kAdaptiveMax =
    kScenarioField<&Scenario::client, &ClientSettings::adaptive, &AdaptiveSettings::max>;
inline constexpr auto kPoolMin =
    kScenarioField<&Scenario::client, &ClientSettings::pool, &PoolSettings::min>;
inline constexpr auto kQueueOrder =
    kScenarioField<&Scenario::client, &ClientSettings::queue, &QueueSettings::order>;
inline constexpr auto kQueueMax =
    kScenarioField<&Scenario::client, &ClientSettings::queue, &QueueSettings::max>;
inline constexpr auto kQueueTimeout =
    kScenarioField<&Scenario::client, &ClientSettings::queue, &QueueSettings::timeout>;
inline constexpr auto kRetries =
    kScenarioField<&Scenario::client, &ClientSettings::retry, &RetrySettings::max>;
inline constexpr auto kBudgetTokens =
    kScenarioField<&Scenario::client, &ClientSettings::retry, &RetrySettings::budget,
                   &BudgetSettings::tokens>;
inline constexpr auto kBreakerFailures =
    kScenarioField<&Scenario::client, &ClientSettings::breaker, &BreakerSettings::failures>;
inline constexpr auto kBreakerWindow =
    kScenarioField<&Scenario::client, &ClientSettings::breaker, &BreakerSettings::window>;
inline constexpr auto kHedgeAfter =
    kScenarioField<&Scenario::client, &ClientSettings::hedge, &HedgeSettings::after>;
inline constexpr auto kPartSize =
    kScenarioField<&Scenario::client, &ClientSettings::parts, &PartSettings::sizeBytes>;
inline constexpr auto kPartsAtOnce =
    kScenarioField<&Scenario::client, &ClientSettings::parts, &PartSettings::atOnce>;

inline constexpr auto kUplinkSpeed =
    kScenarioField<&Scenario::network, &NetworkSettings::uplinkBytesPerSecond>;
inline constexpr auto kLineDrops = kScenarioField<&Scenario::network, &NetworkSettings::dropEvery>;

inline constexpr auto kServerDelay = kScenarioField<&Scenario::server, &ServerSettings::serviceMs>;
inline constexpr auto kErrorRate = kScenarioField<&Scenario::server, &ServerSettings::errorRate>;
inline constexpr auto kCapacity = kScenarioField<&Scenario::server, &ServerSettings::capacity>;
inline constexpr auto kServerQueue = kScenarioField<&Scenario::server, &ServerSettings::queue>;
inline constexpr auto kServerQueueOrder =
    kScenarioField<&Scenario::server, &ServerSettings::queueOrder>;
inline constexpr auto kServerQueueTimeout =
    kScenarioField<&Scenario::server, &ServerSettings::queueTimeout>;
inline constexpr auto kContention = kScenarioField<&Scenario::server, &ServerSettings::contention>;
inline constexpr auto kServerSpeed = kScenarioField<&Scenario::server, &ServerSettings::speed>;
inline constexpr auto kOutage = kScenarioField<&Scenario::server, &ServerSettings::down>;
inline constexpr auto kServerRateCount =
    kScenarioField<&Scenario::server, &ServerSettings::rate, &RateSettings::count>;

inline constexpr auto kGroupCount = kGroupField<&JobGroup::count>;
inline constexpr auto kGroupGap = kGroupField<&JobGroup::gapMs>;
inline constexpr auto kGroupThinkTime = kGroupField<&JobGroup::thinkMs>;
inline constexpr auto kGroupClient = kGroupField<&JobGroup::client>;
inline constexpr auto kGroupSize = kGroupField<&JobGroup::sizeBytes>;
inline constexpr auto kGroupDelay = kGroupField<&JobGroup::serviceMs>;
inline constexpr auto kGroupPriority = kGroupField<&JobGroup::priority>;
inline constexpr auto kGroupQueueTimeout = kGroupField<&JobGroup::queueTimeout>;

} // namespace qs::fields
