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
    // Only an upload of real files ends in these.
    Unreadable = 7,
    FileMissing = 8,
    FileChanged = 9,
    UnknownHost = 10,
    Refused = 11,
    ProxyFailed = 12,
    BadCertificate = 13,
    TlsFailed = 14,
    Stalled = 15,
    BadRedirect = 16,
    AnsweredEarly = 17,
    NetworkFailed = 18,
    Unconfirmed = 19,
    // Any job may end in this.
    BreakerOpen = 20,
    // Only an upload of real files ends in these.
    NotStored = 21,
    ClosedEarly = 22,
    ErrorInSuccess = 23,
    WrongProtocol = 24,
    Ok = 200,
    TooManyRequests = 429,
    ServerError = 500,
    Unavailable = 503,
};

/// The highest of the values below 100, which have no gaps.
inline constexpr Status kLastOwnStatus = Status::WrongProtocol;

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

/// A redirect, or 304, is neither a success nor a failure.
constexpr bool isFailure(Status status)
{
    return status != Status::None && status != Status::Cancelled && !isSuccess(status)
           && code(status) / 100 != 3;
}

bool isRetried(Status status);

/// Whether the status tells the client to slow down.
bool isOverload(Status status);

/// As in JSON and CSV: `200`, `timeout`, `queue_full`.
std::string name(Status status);

} // namespace qs
