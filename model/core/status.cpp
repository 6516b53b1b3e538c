#include "status.h"

namespace qs {

bool isRetried(Status status)
{
    return isOverload(status) || status == Status::Dropped || status == Status::ServerError
           || status == Status::Refused || status == Status::Stalled
           || status == Status::UnknownHost || status == Status::ProxyFailed
           || status == Status::NetworkFailed || status == Status::ClosedEarly
           || code(status) == 408 || code(status) == 502
           || code(status) == 504
           // Cloudflare's for an origin that it cannot reach, and "overloaded".
           || (code(status) >= 520 && code(status) <= 524) || code(status) == 529;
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
    case Status::Unreadable:
        return "unreadable";
    case Status::FileMissing:
        return "file_missing";
    case Status::FileChanged:
        return "file_changed";
    case Status::UnknownHost:
        return "unknown_host";
    case Status::Refused:
        return "refused";
    case Status::ProxyFailed:
        return "proxy_failed";
    case Status::BadCertificate:
        return "bad_certificate";
    case Status::TlsFailed:
        return "tls_failed";
    case Status::Stalled:
        return "stalled";
    case Status::BadRedirect:
        return "bad_redirect";
    case Status::AnsweredEarly:
        return "answered_early";
    case Status::NetworkFailed:
        return "network_failed";
    case Status::Unconfirmed:
        return "unconfirmed";
    case Status::BreakerOpen:
        return "breaker_open";
    case Status::NotStored:
        return "not_stored";
    case Status::ClosedEarly:
        return "closed_early";
    case Status::ErrorInSuccess:
        return "error_in_200";
    case Status::WrongProtocol:
        return "wrong_protocol";
    default:
        return std::to_string(code(status));
    }
}

} // namespace qs
