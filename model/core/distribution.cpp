#include "distribution.h"

#include "bounds.h"

#include <algorithm>
#include <cmath>

namespace qs {

ValueList::ValueList(std::vector<double> values)
{
    if (values.empty())
        return;
    const auto [least, most] = std::ranges::minmax(values);
    m_shared = std::make_shared<const Shared>(Shared{least, most, std::move(values)});
}

const std::vector<double> &ValueList::values() const
{
    static const std::vector<double> none;
    return m_shared ? m_shared->values : none;
}

bool ValueList::operator==(const ValueList &other) const
{
    return m_shared == other.m_shared || values() == other.values();
}

double Distribution::sample(const Draw &draw, std::size_t rank) const
{
    switch (kind) {
    case Kind::Fixed:
        break;
    case Kind::Uniform:
        return draw.uniform(first, second);
    case Kind::Exponential:
        return draw.exponential(first);
    case Kind::Lognormal:
        return draw.lognormal(first, second);
    case Kind::List:
        return list.cycled(rank);
    }
    return first;
}

[[gnu::flatten]] Time Distribution::sampleTime(const Draw &draw, std::size_t rank,
                                               double factor) const
{
    return Time(std::llrint(std::min(sample(draw, rank) * factor, kMaxMs) * 1e3));
}

std::int64_t Distribution::sampleBytes(const Draw &draw, std::size_t rank, double factor) const
{
    return std::llround(std::min(sample(draw, rank) * factor, kMaxBodyBytes));
}

double Distribution::scale() const
{
    if (kind == Kind::List)
        return list.most();
    return kind == Kind::Uniform ? second : first;
}

Distribution Distribution::scaledTo(double target) const
{
    const double current = scale();
    if (kind == Kind::Uniform && (current == 0 || target == 0))
        return uniform(0, target);
    if (current == 0 || target == 0)
        return fixed(target);

    const auto stretch = [&](double value) { return std::ceil(value * target / current - 1e-9); };
    std::vector<double> values = list.values();
    std::ranges::transform(values, values.begin(), stretch);
    return {kind, stretch(first), stretch(second), std::move(values)};
}

} // namespace qs
