#include "time_statistics.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>

// Ten million times are not sorted, or even moved. They are counted into bands, and only those in
// the band that holds a percentile are looked at again.

namespace qs {
namespace {

/// A band is the exponent, and the first bits of the mantissa, of one more than the microseconds.
constexpr int kMantissaBitsOfBand = 5;
constexpr std::size_t kTimeBands = 64 << kMantissaBitsOfBand;

std::size_t bandOf(Time time)
{
    const auto leadingBits = [](double value) {
        constexpr int kMantissaBits = std::numeric_limits<double>::digits - 1;
        return std::bit_cast<std::uint64_t>(value) >> (kMantissaBits - kMantissaBitsOfBand);
    };
    return leadingBits(static_cast<double>(time.count()) + 1) - leadingBits(1);
}

/// A percentile, as the time with `rank` others of its band below it.
struct PlaceInBand
{
    std::size_t band = 0;
    std::ptrdiff_t rank = 0;
};

PlaceInBand placeOf(std::ptrdiff_t percent, std::ptrdiff_t count,
                    const std::vector<std::ptrdiff_t> &inBand)
{
    PlaceInBand place{0, (count * percent + 99) / 100 - 1};
    while (place.rank >= inBand[place.band])
        place.rank -= inBand[place.band++];
    return place;
}

/// Appends each time to the list of its band, if that has one.
[[gnu::noinline]] void collectMembers(std::span<const Time> times,
                                      std::span<std::vector<Time> *const> membersOfBand)
{
    for (const Time &time : times) {
        if (time < Time())
            continue;
        if (std::vector<Time> *members = membersOfBand[bandOf(time)])
            members->push_back(time);
    }
}

} // namespace

std::optional<TimeStatistics> statisticsOf(std::span<const Time> times)
{
    constexpr std::uint64_t kMicrosPerSecond = 1'000'000;
    std::vector<std::ptrdiff_t> inBand(kTimeBands);
    // The sum is exact in any order: `micros` may wrap, but not what it has beyond `seconds`.
    std::uint64_t seconds = 0;
    std::uint64_t micros = 0;
    for (const Time time : times) {
        if (time < Time())
            continue;
        ++inBand[bandOf(time)];
        seconds += static_cast<std::uint64_t>(time.count()) / kMicrosPerSecond;
        micros += static_cast<std::uint64_t>(time.count());
    }
    const std::ptrdiff_t count = std::reduce(inBand.begin(), inBand.end());
    if (count == 0)
        return std::nullopt;

    const std::array places{placeOf(50, count, inBand), placeOf(95, count, inBand),
                            placeOf(99, count, inBand), placeOf(100, count, inBand)};
    std::array<std::vector<Time>, places.size()> members;
    std::vector<std::vector<Time> *> membersOfBand(kTimeBands);
    for (std::size_t index = 0; index < places.size(); ++index)
        membersOfBand[places[index].band] = &members[index];
    for (const PlaceInBand &place : places)
        membersOfBand[place.band]->reserve(inBand[place.band]);
    collectMembers(times, membersOfBand);
    const auto timeAt = [&](const PlaceInBand &place) {
        std::vector<Time> &band = *membersOfBand[place.band];
        std::nth_element(band.begin(), band.begin() + place.rank, band.end());
        return band[place.rank];
    };
    const double sumMs = static_cast<double>(seconds) * 1e3
                         + static_cast<double>(micros - seconds * kMicrosPerSecond) / 1e3;
    return TimeStatistics{sumMs / static_cast<double>(count), timeAt(places[0]), timeAt(places[1]),
                          timeAt(places[2]), timeAt(places[3])};
}

} // namespace qs
