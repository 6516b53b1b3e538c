#pragma once

#include <string>
#include <string_view>

namespace qs {

/// Whether `path` is `outer` or lies below it. Every path lies below the empty one.
constexpr bool isPathWithin(std::string_view path, std::string_view outer)
{
    return outer.empty() || path == outer || (path.starts_with(outer) && path[outer.size()] == '.');
}

/// An object in a scenario file that holds fields.
struct Section
{
    std::string_view path;

    /// The last part of the path: `retry`.
    std::string key() const { return std::string(path.substr(path.rfind('.') + 1)); }
    /// The path of a field in it.
    std::string pathOf(std::string_view key) const
    {
        return std::string(path).append(".").append(key);
    }
    /// At any depth.
    constexpr bool contains(std::string_view other) const { return isPathWithin(other, path); }
};

namespace sections {

inline constexpr Section kClient{"client"};
inline constexpr Section kAdaptive{"client.adaptive"};
inline constexpr Section kBatch{"client.batch"};
inline constexpr Section kPool{"client.pool"};
inline constexpr Section kQueue{"client.queue"};
inline constexpr Section kClientRate{"client.rate"};
inline constexpr Section kRetry{"client.retry"};
inline constexpr Section kBudget{"client.retry.budget"};
inline constexpr Section kBreaker{"client.breaker"};
inline constexpr Section kHedge{"client.hedge"};
inline constexpr Section kParts{"client.parts"};
inline constexpr Section kNetwork{"network"};
inline constexpr Section kServer{"server"};
inline constexpr Section kServerRate{"server.rate"};
inline constexpr Section kCodel{"server.codel"};
inline constexpr Section kBalancer{"balancer"};
inline constexpr Section kScale{"scale"};
inline constexpr Section kMeasured{"measured"};
inline constexpr Section kJobs{"jobs"};

} // namespace sections
} // namespace qs
