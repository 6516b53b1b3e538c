#pragma once

#include "draw.h"
#include "timebase.h"

#include <memory>
#include <vector>

namespace qs {

/// One value for each job. An import can have a million, so copies share them.
class ValueList
{
public:
    ValueList() = default;
    ValueList(std::vector<double> values); // Implicit, so that a list can be written in braces.

    const std::vector<double> &values() const;
    // Only of a list that is not empty.
    double cycled(std::size_t index) const
    {
        return m_shared->values[index % m_shared->values.size()];
    }
    double least() const { return m_shared->least; }
    double most() const { return m_shared->most; }

    bool operator==(const ValueList &other) const;

private:
    struct Shared
    {
        double least;
        double most;
        std::vector<double> values;
    };

    std::shared_ptr<const Shared> m_shared;
};

/// A quantity that may differ from job to job: milliseconds or bytes.
struct Distribution
{
    enum class Kind : std::uint8_t { Fixed, Uniform, Exponential, Lognormal, List };

    Kind kind = Kind::Fixed;
    double first = 0;  ///< The value, the low end, the mean or the median.
    double second = 0; ///< The high end or the 99th percentile.
    ValueList list = {};

    static Distribution fixed(double value) { return {Kind::Fixed, value}; }
    static Distribution uniform(double low, double high) { return {Kind::Uniform, low, high}; }

    /// `rank` is the job's place in its group, from 0; only a list reads it.
    double sample(const Draw &draw, std::size_t rank) const;
    Time sampleTime(const Draw &draw, std::size_t rank, double factor = 1) const;
    std::int64_t sampleBytes(const Draw &draw, std::size_t rank, double factor = 1) const;

    /// The one number that says how large the values are: the largest, the mean or the median.
    double scale() const;
    /// The same shape, stretched until `scale()` is `target`.
    Distribution scaledTo(double target) const;

    bool operator==(const Distribution &) const = default;
};

} // namespace qs
