#pragma once

#include "bounds.h"
#include "distribution.h"

#include <algorithm>
#include <optional>

// The settings of a scenario, with their defaults. What each one means, and its range, stands in
// the field tables of model/schema. Version 1 files leave defaults out, so none of these may
// change.

namespace qs {

/// A row of the table of strategies. The first is the default.
enum class StrategyId : std::uint8_t {};
enum class Spawn : std::uint8_t { Eager, OnSlot, Workers };
enum class Order : std::uint8_t { Fifo, Lifo };
enum class RateAlgorithm : std::uint8_t { Sliding, Fixed, Bucket };
enum class Jitter : std::uint8_t { None, Full, Equal, Decorrelated };
enum class AdaptiveAlgorithm : std::uint8_t { Aimd, Vegas };
enum class Policy : std::uint8_t { RoundRobin, Random, LeastConnections, TwoChoices };
enum class Fault : std::uint8_t { None, LeakOnError, LateClaim };

/// How long after it has seen a free slot `Fault::LateClaim` takes it.
inline constexpr Time kLateClaimDelay = std::chrono::milliseconds(50);

struct RateSettings
{
    int count = kUnlimited;
    Time per = std::chrono::seconds(1);
    RateAlgorithm algorithm = RateAlgorithm::Sliding;

    bool isOn() const { return count != kUnlimited; }
    bool operator==(const RateSettings &) const = default;
};

struct QueueSettings
{
    Order order = Order::Fifo;
    int max = kUnlimited;
    std::optional<Time> timeout; ///< Unset: the strategy's default.

    bool operator==(const QueueSettings &) const = default;
};

struct BudgetSettings
{
    int tokens = kUnlimited;
    double ratio = 0.1;

    bool isOn() const { return tokens != kUnlimited; }
    bool operator==(const BudgetSettings &) const = default;
};

struct BreakerSettings
{
    int failures = kUnlimited;
    std::optional<int> window; ///< Unset: as many as `failures`.
    Time openFor = std::chrono::seconds(10);

    bool isOn() const { return failures != kUnlimited; }
    bool operator==(const BreakerSettings &) const = default;
};

struct HedgeSettings
{
    Time after = kNever;
    int max = 1;

    bool isOn() const { return after != kNever; }
    bool operator==(const HedgeSettings &) const = default;
};

struct PartSettings
{
    std::optional<double> sizeBytes; ///< Unset: every body goes whole.
    int atOnce = 1;

    bool isOn() const { return sizeBytes.has_value(); }
    std::int64_t size() const
    {
        return static_cast<std::int64_t>(sizeBytes.value_or(kMaxBodyBytes));
    }
    bool operator==(const PartSettings &) const = default;
};

struct RetrySettings
{
    int max = 0;
    Time base{};
    double factor = 2;
    Time cap = kNever;
    Jitter jitter = Jitter::None;
    bool obeyRetryAfter = true;
    bool holdSlot = false;
    std::optional<int> alsoOn; ///< An HTTP status.
    BudgetSettings budget;

    bool operator==(const RetrySettings &) const = default;
};

struct AdaptiveSettings
{
    int min = 1;
    int max = 200;
    double backoff = 0.5;
    AdaptiveAlgorithm algorithm = AdaptiveAlgorithm::Aimd;

    bool operator==(const AdaptiveSettings &) const = default;
};

struct PoolSettings
{
    int min = 0;
    Distribution createMs;
    Distribution validateMs;
    Distribution destroyMs;
    bool validateOnDispatch = false;
    bool validateOnReturn = false;
    double createErrorRate = 0;
    double invalidRate = 0;
    Time retry = std::chrono::milliseconds(100);
    bool destroyOnError = false;
    Order reuse = Order::Fifo;
    Time idleTimeout = kNever;
    Time maxIdle = kNever;
    int stopAfterCreateErrors = kUnlimited;

    bool operator==(const PoolSettings &) const = default;
};

struct ClientSettings
{
    int limit = kUnlimited;
    StrategyId strategy{};
    Time startDelay{};
    Spawn spawn = Spawn::Eager;
    QueueSettings queue;
    RateSettings rate;
    Time timeout = kNever;
    RetrySettings retry;
    bool stopOnError = false;
    Time batchPause{};
    AdaptiveSettings adaptive;
    PoolSettings pool;
    Fault fault = Fault::None;
    BreakerSettings breaker;
    HedgeSettings hedge;
    PartSettings parts;

    bool hasDefence() const { return retry.budget.isOn() || breaker.isOn() || hedge.isOn(); }

    /// Tasks alive while `open` jobs have arrived and not ended, `holding` of them in a slot.
    int tasksAlive(int open, int holding, int currentLimit) const
    {
        if (spawn == Spawn::Eager)
            return open;
        if (spawn == Spawn::Workers && currentLimit != kUnlimited)
            return std::max(currentLimit, holding);
        return holding;
    }

    bool operator==(const ClientSettings &) const = default;
};

struct NetworkSettings
{
    int connections = kUnlimited;
    std::optional<double> uplinkBytesPerSecond;
    Time rtt{};
    Time dropEvery = kNever;

    bool operator==(const NetworkSettings &) const = default;
};

struct CodelSettings
{
    Time target = kNever;
    Time interval = std::chrono::milliseconds(100);

    bool isOn() const { return target != kNever; }
    bool operator==(const CodelSettings &) const = default;
};

struct CurvePoint
{
    double atOnce = 1;
    double stretch = 1;

    bool operator==(const CurvePoint &) const = default;
};

/// In rising order of `atOnce`. An empty one stretches nothing.
using LoadCurve = std::vector<CurvePoint>;

struct ServerSettings
{
    bool down = false;
    RateSettings rate;
    int capacity = kUnlimited;
    int queue = 0;
    double hangRate = 0;
    double dropRate = 0;
    Distribution serviceMs;
    double errorRate = 0;
    Time retryAfter = kNever;
    bool cancelOnDisconnect = false;
    std::optional<double> cores;
    double contention = 0;
    LoadCurve curve;
    double speed = 1;
    Order queueOrder = Order::Fifo;
    Time queueTimeout = kNever;
    CodelSettings codel;

    /// Whether work can go at any pace but 1.
    bool hasPace() const { return cores || contention > 0 || !curve.empty() || speed != 1; }
    bool dependsOnLoad() const { return hasPace() || capacity != kUnlimited || rate.isOn(); }
    /// How many times as long each request takes while the server works on `working` of them.
    double stretch(double working) const;
    /// The settings that decide what load does to it, as text.
    std::string loadFacts() const;

    bool operator==(const ServerSettings &) const = default;
};

struct BalancerSettings
{
    Policy policy = Policy::RoundRobin;
    int ejectAfter = kUnlimited;
    Time ejectFor = std::chrono::seconds(10);

    bool operator==(const BalancerSettings &) const = default;
};

/// Factors on what the groups say, so that one change reaches a million jobs.
struct ScaleSettings
{
    double service = 1;
    double size = 1;

    bool operator==(const ScaleSettings &) const = default;
};

/// What is known of how the real server behaves under load.
enum class Basis : std::uint8_t {
    None,    ///< A person wrote the scenario.
    Assumed, ///< The measurements could not tell, or the model does not reproduce them.
    Fitted,
};

/// What a probe or an import saw. It has no effect on a run.
struct Measured
{
    Basis basis = Basis::None;
    /// The range of requests in flight at once; 0 where it is not known.
    int leastAtOnce = 0;
    int mostAtOnce = 0;
    std::string fittedAs = {}; ///< The server's `loadFacts` when it was fitted; empty if not known.
    /// How much a probe sent, and for how long; 0 for anything else.
    int requests = 0;
    Time time{};
    std::vector<std::string> doubts = {};

    bool operator==(const Measured &) const = default;
};

} // namespace qs
