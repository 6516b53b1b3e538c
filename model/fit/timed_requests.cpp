#include "timed_requests.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace qs {

namespace {

/// Of finding the factors of kinds and of loads in turn. With none, the load has no factor.
constexpr int kFactorRounds = 8;
/// Of a longer measurement, evenly spaced requests stand for the rest.
constexpr std::size_t kMaxSamples = 50'000;

/// The steps of a probe each have a band: 1, 2, 3, 4, 6, 8, 12, ...
std::uint32_t bandOfLoad(int load)
{
    return std::lround(2 * std::log2(std::max(load, 1)));
}

} // namespace

TimedRequests::TimedRequests(std::span<const Measurement> measurements,
                             std::span<const LoadProfile> profiles, int leastAtALoad)
    : m_profiles(profiles), m_leastAtALoad(leastAtALoad)
{
    for (std::uint32_t index = 0; index < profiles.size(); ++index)
        add(measurements[index], index);
    numberKinds();
}

void TimedRequests::add(const Measurement &measurement, std::uint32_t profile)
{
    const std::vector<LoadProfile::Interval> &intervals = m_profiles[profile].intervals();
    const std::vector<double> meanLoads = m_profiles[profile].meanLoads();
    double meanMs = 0;
    for (const LoadProfile::Interval &interval : intervals)
        meanMs += interval.duration() / static_cast<double>(intervals.size());

    const auto stride = static_cast<std::uint32_t>(intervals.size() / kMaxSamples + 1);
    for (std::uint32_t index = 0; index < intervals.size(); index += stride) {
        const LoadProfile::Interval &interval = intervals[index];
        const Observation &request = measurement.requests[interval.request];
        if (!request.isTimed || request.failure != Status::None || interval.duration() <= 0)
            continue;
        // A moment later, so that those that were sent together count each other.
        const int load = m_profiles[profile].loadAt(
            interval.start + std::min(interval.duration() / 2, meanMs / 10));
        m_samples.push_back({profile, index, request.kind, bandOfLoad(load), interval.duration(),
                             meanLoads[index]});
        m_mostLoad = std::max(m_mostLoad, load);
    }
    m_bands = bandOfLoad(m_mostLoad) + 1;
}

// Requests that are the only one of their kind are pooled as kind 0.
void TimedRequests::numberKinds()
{
    std::unordered_map<std::uint32_t, int> sizes;
    for (const Sample &sample : m_samples)
        ++sizes[sample.kind];
    std::unordered_map<std::uint32_t, std::size_t> numbers;
    for (Sample &sample : m_samples) {
        sample.kind = sizes[sample.kind] == 1
                          ? 0
                          : numbers.try_emplace(sample.kind, numbers.size() + 1).first->second;
    }
    m_kindSizes.resize(numbers.size() + 1);
    for (const Sample &sample : m_samples)
        ++m_kindSizes[sample.kind];
}

TimedRequests::Amounts TimedRequests::durations() const
{
    Amounts amounts(m_samples.size());
    std::ranges::transform(m_samples, amounts.begin(), &Sample::ms);
    return amounts;
}

TimedRequests::Amounts TimedRequests::worksAfterQueue(int workers) const
{
    Amounts amounts(m_samples.size());
    std::ranges::transform(m_samples, amounts.begin(), [&](const Sample &sample) {
        return m_profiles[sample.profile].workAfterQueue(sample.interval, workers);
    });
    return amounts;
}

TimedRequests::Factors TimedRequests::factorsOf(const Amounts &amounts, int rounds) const
{
    Factors factors{std::vector<double>(m_kindSizes.size(), 1), std::vector<double>(m_bands, 1)};
    const auto rescale = [&](std::vector<double> &each, std::uint32_t Sample::*group) {
        std::vector<std::pair<double, double>> sums(each.size());
        for (std::size_t index = 0; index < amounts.size(); ++index) {
            auto &[seen, expected] = sums[m_samples[index].*group];
            seen += amounts[index];
            expected += factors.of(m_samples[index]);
        }
        for (std::size_t index = 0; index < each.size(); ++index)
            each[index] *= std::max(sums[index].first, 1e-9) / std::max(sums[index].second, 1e-9);
    };
    rescale(factors.ofKinds, &Sample::kind);
    for (int round = 0; round < rounds; ++round) {
        rescale(factors.ofBands, &Sample::band);
        rescale(factors.ofKinds, &Sample::kind);
    }
    return factors;
}

std::vector<LoadPoint> TimedRequests::pointsOf(const Amounts &amounts) const
{
    if (m_kindSizes.front() * 2 >= static_cast<double>(m_samples.size()))
        return {};
    struct Band
    {
        double count = 0;
        double ms = 0;
        double loadMs = 0;
        double compared = 0; ///< A request counts as far as its kind was also seen at other loads.
    };
    std::vector<Band> bands(m_bands);
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> ofKindInBand;
    const Factors factors = factorsOf(amounts, kFactorRounds);
    double missed = 0;
    double expected = 0;
    for (std::size_t index = 0; index < amounts.size(); ++index) {
        const Sample &sample = m_samples[index];
        Band &band = bands[sample.band];
        band = {band.count + 1, band.ms + sample.ms, band.loadMs + sample.ms * sample.meanLoad};
        ++ofKindInBand[{sample.kind, sample.band}];
        missed += std::pow(
            amounts[index] / factors.ofBands[sample.band] - factors.ofKinds[sample.kind], 2);
        expected += std::pow(factors.ofKinds[sample.kind], 2);
    }
    for (const auto &[key, count] : ofKindInBand)
        bands[key.second].compared += count * (1 - count / m_kindSizes[key.first]);

    std::vector<LoadPoint> points;
    for (std::uint32_t index = 0; index < m_bands; ++index) {
        const Band &band = bands[index];
        if (band.count >= m_leastAtALoad && band.compared * 2 >= m_leastAtALoad) {
            points.push_back({std::round(band.loadMs / band.ms * 10) / 10, factors.ofBands[index],
                              std::sqrt(missed / expected / band.count)});
        }
    }
    // Of those that met nearly the same load, the surest stands for all.
    std::ranges::sort(points, {}, &LoadPoint::error);
    std::vector<LoadPoint> distinct;
    for (const LoadPoint &point : points) {
        const auto isNear = [&](const LoadPoint &other) {
            return std::abs(std::log(point.load / other.load)) < 0.12;
        };
        if (std::ranges::none_of(distinct, isNear))
            distinct.push_back(point);
    }
    std::ranges::sort(distinct, {}, &LoadPoint::load);
    return distinct;
}

std::vector<LoadPoint> TimedRequests::timesByLoad() const
{
    return pointsOf(durations());
}

std::vector<LoadPoint> TimedRequests::workByLoad(int workers) const
{
    return pointsOf(worksAfterQueue(workers));
}

/// By how many milliseconds the factors miss the amounts, in all.
double TimedRequests::missOf(const Amounts &amounts, int rounds) const
{
    // A request that ended before its turn counts more, or fewer workers would always do as well.
    constexpr double kWeightOfOvertaking = 3;
    constexpr double kTimingNoise = 0.01;
    const Factors factors = factorsOf(amounts, rounds);
    double miss = 0;
    for (std::size_t index = 0; index < amounts.size(); ++index) {
        miss += std::abs(amounts[index] - factors.of(m_samples[index]))
                    * (amounts[index] > 0 ? 1 : kWeightOfOvertaking)
                + kTimingNoise * m_samples[index].ms;
    }
    return miss;
}

// Any server whose speed drifts is predicted well by the ends of other requests. Only one that has
// a queue is as quick for a request that finds a worker free.
bool TimedRequests::isWorkTheSameWithoutAWait(int workers) const
{
    const Amounts works = worksAfterQueue(workers);
    const Factors factors = factorsOf(works, 0);
    double seen = 0;
    double expected = 0;
    for (std::size_t index = 0; index < works.size(); ++index) {
        if (works[index] == m_samples[index].ms) {
            seen += works[index];
            expected += factors.of(m_samples[index]);
        }
    }
    return seen < 2 * expected;
}

std::optional<int> TimedRequests::workersInOrder() const
{
    std::pair best{std::numeric_limits<double>::max(), 0};
    const auto tryWith = [&](int workers) {
        if (workers >= 1 && workers < m_mostLoad)
            best = std::min(best, {missOf(worksAfterQueue(workers), 0), workers});
    };
    for (int workers = 1; workers < m_mostLoad; workers += workers / 20 + 1)
        tryWith(workers);
    for (int step = best.second / 20; step > 0; step /= 2) {
        const int middle = best.second;
        tryWith(middle - step);
        tryWith(middle + step);
    }
    // The logarithm of how much likelier each request is with the queue than with any curve.
    const double gain = std::log(missOf(durations(), kFactorRounds) / best.first);
    const bool isClear = gain > 0.04 && gain * static_cast<double>(m_samples.size()) > 10;
    return isClear && isWorkTheSameWithoutAWait(best.second) ? std::optional(best.second)
                                                             : std::nullopt;
}

} // namespace qs
