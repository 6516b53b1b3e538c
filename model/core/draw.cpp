#include "draw.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace qs {
namespace {

// std::log and std::exp may differ in their last bit between C libraries. These two use only
// operations that IEEE 754 defines exactly.
double portableLog(double x)
{
    // `x` is `mantissa` times two to the `exponent`, with the mantissa as near to 1 as can be.
    constexpr auto kLowest = std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2);
    constexpr std::int64_t kExponentUnit = std::int64_t{1} << 52;
    const auto bits = std::bit_cast<std::int64_t>(x);
    const auto exponent = static_cast<int>((bits - kLowest) >> 52);
    const auto mantissa = std::bit_cast<double>(bits - exponent * kExponentUnit);
    const double z = (mantissa - 1) / (mantissa + 1);
    // The series of atanh, summed in pairs so that the processor can work on several at once.
    const double z2 = z * z;
    const double z4 = z2 * z2;
    const double z8 = z4 * z4;
    const auto pair = [z2](double k) { return 1 / k + z2 * (1 / (k + 2)); };
    const double series =
        pair(1) + z4 * pair(5) + z8 * (pair(9) + z4 * pair(13) + z8 * (pair(17) + z4 * (1.0 / 21)));
    return 2 * z * series + exponent * std::numbers::ln2;
}

double portableExp(double x)
{
    x = std::clamp(x, -700.0, 700.0);
    const double doublings = std::round(x / std::numbers::ln2);
    const double rest = x - doublings * std::numbers::ln2;
    double series = 1;
    for (int k = 14; k > 0; --k)
        series = 1 + series * rest / k;
    return std::ldexp(series, static_cast<int>(doublings));
}

} // namespace

double Draw::exponential(double mean) const
{
    return -mean * portableLog(1 - unit());
}

[[gnu::noinline]] double Draw::lognormal(double median, double p99) const
{
    constexpr double kNormalP99 = 2.3263478740408408;
    const double sigma = (portableLog(p99) - portableLog(median)) / kNormalP99;
    return median * portableExp(sigma * normal());
}

// Marsaglia's polar method, which needs no sine.
double Draw::normal() const
{
    for (std::uint64_t counter = 0;; counter += 2) {
        const double x = 2 * unit(counter) - 1;
        const double y = 2 * unit(counter + 1) - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * std::sqrt(-2 * portableLog(square) / square);
    }
}

} // namespace qs
