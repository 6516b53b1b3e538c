#pragma once

#include "timebase.h"

#include <cstdint>
#include <limits>

namespace qs {

/// A count that the scenario gives as `null`.
inline constexpr int kUnlimited = std::numeric_limits<int>::max();

inline constexpr int kMaxJobs = 10'000'000;
inline constexpr int kMaxLiveJobs = 1'000'000;
inline constexpr int kMaxWatchedRequests = 250'000;
inline constexpr int kMaxLiveConnections = 1'000;
inline constexpr int kMaxClients = 10'000;
inline constexpr int kMaxServers = 1'000;
inline constexpr int kMaxRetries = 1'000;
inline constexpr int kMaxHedges = 100;
inline constexpr int kMaxParts = 10'000; ///< Of one job, as in S3.
inline constexpr int kMaxPartsAtOnce = 100;
inline constexpr int kMaxCommands = 1'000'000;
inline constexpr double kMaxMs = 1e12;
inline constexpr double kMaxBodyBytes = 1e15;
inline constexpr double kMaxSpeed = 1e6;
inline constexpr std::int64_t kMaxScenarioBytes = std::int64_t{256} << 20;

/// About 3,000 years, which leaves room to add any wait, and to sum times, without overflow.
inline constexpr Time kMaxRunTime{100'000'000'000'000'000};

/// Events after which a run stops: one that is only counted, and one that is kept as a trace.
inline constexpr std::int64_t kMaxEvents = 200'000'000;
inline constexpr std::int64_t kMaxTraceEvents = 30'000'000;

} // namespace qs
