#pragma once

#include "draw.h"
#include "timebase.h"

#include <span>
#include <vector>

namespace qs {

/// A quantity that may differ from job to job: milliseconds or bytes.
struct Distribution
{
    enum class Kind : std::uint8_t { Fixed, Uniform, Exponential, Lognormal, List };

    Kind kind = Kind::Fixed;
    double first = 0;  ///< The value, the low end, the mean or the median.
    double second = 0; ///< The high end or the 99th percentile.
    std::vector<double> list = {};

    static Distribution fixed(double value) { return {Kind::Fixed, value}; }
    static Distribution uniform(double low, double high) { return {Kind::Uniform, low, high}; }

    /// `rank` is the job's place in its group, from 0; only a list reads it.
    double sample(const Draw &draw, std::size_t rank) const;
    Time sampleTime(const Draw &draw, std::size_t rank) const;
    /// One for `subject`, and for each that follows it. Not for a list, which goes by rank.
    void sampleTimes(std::span<Time> times, std::uint64_t seed, std::uint32_t subject,
                     std::uint32_t turn, Purpose purpose) const;
    std::int64_t sampleBytes(const Draw &draw, std::size_t rank) const;

    /// The one number that says how large the values are: the largest, the mean or the median.
    double scale() const;
    /// The same shape, stretched until `scale()` is `target`.
    Distribution scaledTo(double target) const;

    bool operator==(const Distribution &) const = default;
};

} // namespace qs
