#pragma once

#include <tsl/robin_map.h>

#include <cstdint>

namespace qs {

/// Spreads ids, which come in runs, over the low bits that pick a bucket.
struct IdHash
{
    std::size_t operator()(std::uint64_t key) const
    {
        return ((key ^ key >> 32U) * 0x9E3779B97F4A7C15) >> 32U;
    }
};

/// A few entries in a smaller table would often collide.
inline constexpr std::size_t kMinIdMapRoom = 64;

/// For what comes and goes with every attempt. A change moves the other values, so no reference
/// to one may be kept over it.
template <typename T>
using IdMap = tsl::robin_map<std::uint64_t, T, IdHash>;

} // namespace qs
