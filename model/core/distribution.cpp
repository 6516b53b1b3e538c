#include "distribution.h"

#include "bounds.h"

#include <algorithm>
#include <cmath>

namespace qs {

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
        return list[rank % list.size()];
    }
    return first;
}

Time Distribution::sampleTime(const Draw &draw, std::size_t rank) const
{
    return fromMs(std::min(sample(draw, rank), kMaxMs));
}

[[gnu::flatten]] void Distribution::sampleTimes(std::span<Time> times, std::uint64_t seed,
                                                std::uint32_t subject, std::uint32_t turn,
                                                Purpose purpose) const
{
    for (Time &time : times)
        time = sampleTime({seed, subject++, turn, purpose}, 0);
}

std::int64_t Distribution::sampleBytes(const Draw &draw, std::size_t rank) const
{
    return std::llround(std::min(sample(draw, rank), kMaxBodyBytes));
}

double Distribution::scale() const
{
    if (kind == Kind::List)
        return *std::max_element(list.begin(), list.end());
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
    Distribution result{kind, stretch(first), stretch(second), list};
    std::transform(list.begin(), list.end(), result.list.begin(), stretch);
    return result;
}

} // namespace qs
