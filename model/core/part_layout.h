#pragma once

#include "bounds.h"

#include <algorithm>

namespace qs {

/// A part's place in its body, from 1. 0 stands for a body that goes whole.
using PartNumber = std::uint16_t;

/// How a body is cut into parts. All but the last have the same size.
struct PartLayout
{
    std::int64_t bodyBytes = 0;
    std::int64_t partBytes = 1;

    /// The parts are larger than `wanted` only if there would be more than `kMaxParts`.
    static PartLayout of(std::int64_t bodyBytes, std::int64_t wanted)
    {
        return {bodyBytes, std::max(wanted, (bodyBytes + kMaxParts - 1) / kMaxParts)};
    }

    bool isWhole() const { return bodyBytes <= partBytes; }
    int count() const { return isWhole() ? 1 : partAt(bodyBytes - 1); }
    /// The one that holds the byte at this offset.
    PartNumber partAt(std::int64_t offset) const
    {
        return static_cast<PartNumber>(offset / partBytes + 1);
    }
    std::int64_t startOf(int part) const { return (part - 1) * partBytes; }
    std::int64_t endOf(int part) const { return std::min(part * partBytes, bodyBytes); }
    std::int64_t bytesOf(int part) const { return endOf(part) - startOf(part); }
};

} // namespace qs
