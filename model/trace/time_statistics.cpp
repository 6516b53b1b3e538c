#include "time_statistics.h"

#include <algorithm>
#include <array>
#include <bit>

// Ten million times are not sorted, or even moved. They are counted into bands, and only those in
// the band that holds a percentile are looked at again.

namespace qs {
namespace {

constexpr std::size_t kBandsPerDoubling = 32;
constexpr std::size_t kTimeBands = 64 * kBandsPerDoubling;

std::size_t bandOf(Time time)
{
    const auto micros = static_cast<std::uint64_t>(time.count());
    const auto shift = static_cast<std::size_t>(std::bit_width(micros / (2 * kBandsPerDoubling)));
    return shift * kBandsPerDoubling + (micros >> shift);
}

/// A percentile, as the time with `rank` others of its band below it.
struct PlaceInBand
{
    std::size_t band = 0;
    std::ptrdiff_t rank = 0;
    std::vector<Time> members = {}; ///< Kept by the first percentile in the band.
};

PlaceInBand placeOf(std::ptrdiff_t percent, std::ptrdiff_t count,
                    const std::vector<std::ptrdiff_t> &inBand)
{
    PlaceInBand place{0, (count * percent + 99) / 100 - 1};
    while (place.rank >= inBand[place.band])
        place.rank -= inBand[place.band++];
    return place;
}

} // namespace

std::optional<TimeStatistics> statisticsOf(std::span<const Time> times)
{
    std::vector<std::ptrdiff_t> inBand(kTimeBands);
    std::ptrdiff_t count = 0;
    Time max{};
    // Whole seconds and the rest are summed apart, so that the sum is exact in any order.
    std::int64_t seconds = 0;
    std::int64_t micros = 0;
    for (const Time time : times) {
        if (time < Time())
            continue;
        ++count;
        ++inBand[bandOf(time)];
        max = std::max(max, time);
        seconds += time.count() / 1'000'000;
        micros += time.count() % 1'000'000;
    }
    if (count == 0)
        return std::nullopt;

    std::array places{placeOf(50, count, inBand), placeOf(95, count, inBand),
                      placeOf(99, count, inBand)};
    const auto holderOf = [&](std::size_t band) {
        return std::ranges::find(places, band, &PlaceInBand::band);
    };
    for (const PlaceInBand &place : places)
        holderOf(place.band)->members.reserve(inBand[place.band]);
    for (const Time time : times) {
        if (time < Time())
            continue;
        if (const auto holder = holderOf(bandOf(time)); holder != places.end())
            holder->members.push_back(time);
    }
    const auto timeAt = [&](const PlaceInBand &place) {
        std::vector<Time> &members = holderOf(place.band)->members;
        std::nth_element(members.begin(), members.begin() + place.rank, members.end());
        return members[place.rank];
    };
    const double sumMs = static_cast<double>(seconds) * 1e3 + static_cast<double>(micros) / 1e3;
    return TimeStatistics{sumMs / static_cast<double>(count), timeAt(places[0]), timeAt(places[1]),
                          timeAt(places[2]), max};
}

} // namespace qs
