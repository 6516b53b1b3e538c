#pragma once

#include "bounds.h"
#include "distribution.h"
#include "ids.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>

// The values of a scenario, with their defaults. What each one means, and its range, stands in
// the field tables of model/io.

namespace qs {

struct JobGroup
{
    int count = 1;
    int priority = 0;
    int failFirst = 0;
    bool bypass = false;
    std::string name = "job";
    std::string host;
    Time at{};
    Distribution gapMs;
    Distribution sizeBytes;
    std::optional<Distribution> serviceMs; ///< Unset: the server's.
    std::optional<Time> queueTimeout;      ///< Unset: the client's.
};

/// A row of the engine's table of strategies. Only those that other code asks about have a name.
enum class Strategy : std::uint8_t { Window, Batch, Pool, Adaptive };
enum class Spawn : std::uint8_t { Eager, OnSlot, Workers };
enum class Order : std::uint8_t { Fifo, Lifo };
enum class RateAlgorithm : std::uint8_t { Sliding, Fixed, Bucket };
enum class Jitter : std::uint8_t { None, Full, Equal, Decorrelated };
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
};

struct AdaptiveSettings
{
    int min = 1;
    int max = 200;
    double backoff = 0.5;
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
};

struct ClientSettings
{
    int limit = kUnlimited;
    Strategy strategy = Strategy::Window;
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

    Time queueTimeout() const;
    /// Tasks alive while `open` jobs have arrived and not ended, `holding` of them in a slot.
    int tasksAlive(int open, int holding, int currentLimit) const;
};

struct NetworkSettings
{
    int connections = kUnlimited;
    std::optional<double> uplinkBytesPerSecond;
    Time rtt{};
};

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
};

/// New values for some of the server's fields, keyed by the field's path.
struct ServerChange
{
    std::map<std::string, std::function<void(ServerSettings &)>> setters;

    void applyTo(ServerSettings &server) const;
};

enum class Verb : std::uint8_t {
    SetLimit,
    Hold,
    Resume,
    Cancel,
    CancelAll,
    Retry,
    Add,
    SetServer,
    PoolClear,
    PoolStop,
    PoolStart,
};

/// What a person does during a run. Each verb reads at most one of the other members.
struct Command
{
    Verb verb = Verb::Hold;
    Time at{};
    int limit = kUnlimited;
    JobId job = JobId::None;
    JobGroup jobs = {};
    ServerChange server = {};
};

struct Scenario
{
    std::string name;
    std::string description;
    std::uint64_t seed = 1;
    Time stop = std::chrono::days(30);
    std::vector<JobGroup> jobs;
    ClientSettings client;
    NetworkSettings network;
    ServerSettings server;
    std::vector<Command> commands; ///< In order of time, then of the file.

    /// Jobs that exist once the commands up to `moment` have run.
    std::int64_t jobCount(Time moment = kNever) const;
    ServerSettings serverAt(Time moment) const;
    /// The limit as a person last set it; an adaptive limit moves on from there.
    int limitAt(Time moment) const;
    bool isHeldAt(Time moment) const;

    /// Puts `command` after those of its moment. Added jobs take the next ids, so later commands
    /// are renumbered to go on naming the same jobs.
    void insert(Command command);
};

} // namespace qs
