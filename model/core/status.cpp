#include "status.h"

namespace qs {

bool isRetried(Status status)
{
    return isOverload(status) || status == Status::Dropped || status == Status::ServerError
           || code(status) == 408 || code(status) == 502 || code(status) == 504;
}

bool isOverload(Status status)
{
    return status == Status::TooManyRequests || status == Status::Unavailable
           || status == Status::Timeout;
}

std::string name(Status status)
{
    switch (status) {
    case Status::None:
        return {};
    case Status::Timeout:
        return "timeout";
    case Status::Dropped:
        return "dropped";
    case Status::Cancelled:
        return "cancelled";
    case Status::QueueFull:
        return "queue_full";
    case Status::QueueTimeout:
        return "queue_timeout";
    case Status::PoolStopped:
        return "pool_stopped";
    default:
        return std::to_string(code(status));
    }
}

} // namespace qs
