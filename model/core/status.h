#pragma once

#include <cstdint>
#include <string>

namespace qs {

/// How an attempt or a job ended. From 100 up the value is an HTTP status code.
/// Recordings store these numbers, so they never change.
enum class Status : std::uint16_t {
    None = 0,
    Timeout = 1,
    Dropped = 2,
    Cancelled = 3,
    QueueFull = 4,
    QueueTimeout = 5,
    PoolStopped = 6,
    Ok = 200,
    TooManyRequests = 429,
    ServerError = 500,
    Unavailable = 503,
};

constexpr int code(Status status)
{
    return static_cast<int>(status);
}

constexpr bool isHttp(Status status)
{
    return code(status) >= 100;
}

constexpr bool isSuccess(Status status)
{
    return code(status) / 100 == 2;
}

bool isRetried(Status status);

/// Whether the status tells the client to slow down.
bool isOverload(Status status);

/// As in JSON and CSV: `200`, `timeout`, `queue_full`.
std::string name(Status status);

} // namespace qs
