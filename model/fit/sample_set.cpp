#include "sample_set.h"
#include "draw.h"
#include "gamma.h"

#include <algorithm>

#include <bit>
#include <unordered_map>

namespace qs {

namespace {

constexpr std::size_t kSamplesPerMeasurement = 2000;
/// The first requests meet an empty server, so they say the most about unloaded service times.
constexpr std::size_t kFirstSamples = 100;
/// Differences in work of less than about 3% are noise.
constexpr double kMinSpread = 0.03 * 0.03 / 2;
/// The log-likelihood penalty for a request that ended before its turn in the queue.
constexpr double kOvertakingCost = 5;
/// A load level with fewer samples than this is ignored.
constexpr int kMinSamplesPerLoad = 8;

// Each load up to 64 has a band of its own, and from there a band is 3% wide.
constexpr int kExactLoads = 64;
constexpr double kBandWidth = 0.03;

std::uint32_t bandOfLoad(int load)
{
    if (load <= kExactLoads)
        return std::max(load, 1);
    return kExactLoads + std::lround(std::log(load / double{kExactLoads}) / kBandWidth);
}

std::uint32_t doublingOfLoad(int load)
{
    return std::bit_width(static_cast<unsigned>(load - 1));
}

double loadOfBand(std::uint32_t band)
{
    return band <= kExactLoads ? band : kExactLoads * std::exp((band - kExactLoads) * kBandWidth);
}

template <typename Value>
Value nthLeast(std::vector<Value> &values, std::size_t rank)
{
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
}

} // namespace

SampleSet::SampleSet(std::span<const Measurement> measurements,
                     std::span<const LoadProfile> profiles)
{
    for (std::size_t index = 0; index < profiles.size(); ++index)
        addSamples(measurements[index], profiles[index]);
    if (m_samples.empty())
        return;
    numberKinds();
    for (const QueueOrder order : {QueueOrder::Between, QueueOrder::ByEnd})
        m_orderCosts[static_cast<std::size_t>(order)] = costOfOrder(order);
    std::vector<double> durations;
    for (const Sample &sample : m_samples)
        durations.push_back(sample.interval->duration());
    m_fastestMs = nthLeast(durations, durations.size() / 100);
}

void SampleSet::addSamples(const Measurement &measurement, const LoadProfile &profile)
{
    const std::size_t first = m_samples.size();
    const std::vector<LoadProfile::Interval> &intervals = profile.intervals();
    const double share = double{kSamplesPerMeasurement} / static_cast<double>(intervals.size() + 1);
    std::vector<double> durations;
    for (std::uint32_t index = 0; index < intervals.size(); ++index) {
        const LoadProfile::Interval &interval = intervals[index];
        const Observation &request = measurement.requests[interval.request];
        if (request.outcome != Observation::Outcome::Served || interval.duration() <= 0
            || (index >= kFirstSamples && !Draw(1, index, 0, Purpose::Service).happens(share)))
            continue;
        m_samples.push_back({&profile, &interval, request.kind, profile.loadAtArrivalOf(index)});
        durations.push_back(interval.duration());
    }
    if (durations.empty())
        return;

    const double soon = nthLeast(durations, durations.size() / 2) / 2;
    for (Sample &sample : std::span(m_samples).subspan(first)) {
        const LoadProfile::Interval &interval = *sample.interval;

        sample.load = std::max(sample.loadAtArrival, profile.loadAt(interval.start + soon));
        // A little before its end, since the order of those that end together is noise.
        sample.lastBand = bandOfLoad(profile.loadAt(interval.end - interval.duration() / 50));
    }
    m_bands = std::max(m_bands, bandOfLoad(static_cast<int>(intervals.size())) + 1);
    addTimesInBands(profile, first);
    widenLoadRange(first);
}

void SampleSet::addTimesInBands(const LoadProfile &profile, std::size_t first)
{
    std::vector<Sample *> sampleOf(profile.intervals().size());
    for (Sample &sample : std::span(m_samples).subspan(first))
        sampleOf[sample.interval - profile.intervals().data()] = &sample;

    std::vector<double> spent(m_bands);
    std::unordered_map<std::size_t, std::vector<double>> spentBefore;
    profile.walk([&](double ms, int load) { spent[bandOfLoad(load)] += ms; },
                 [&](std::size_t interval) {
                     if (sampleOf[interval] != nullptr)
                         spentBefore[interval] = spent;
                 },
                 [&](std::size_t interval) {
                     if (sampleOf[interval] == nullptr)
                         return;
                     const auto before = spentBefore.extract(interval);
                     for (std::uint32_t band = 1; band < m_bands; ++band) {
                         if (const double ms = spent[band] - before.mapped()[band]; ms > 0)
                             sampleOf[interval]->timesInBands.push_back({band, ms});
                     }
                 });
}

void SampleSet::widenLoadRange(std::size_t first)
{
    std::vector<int> loads;
    for (const Sample &sample : std::span(m_samples).subspan(first))
        loads.push_back(sample.load);
    const std::size_t few =
        std::min(std::max<std::size_t>(4, loads.size() / 200), loads.size() / 8);
    const int least = nthLeast(loads, few);
    m_leastLoad = first == 0 ? least : std::min(m_leastLoad, least);
    m_mostLoad = std::max(m_mostLoad, nthLeast(loads, loads.size() - 1 - few));
}

// Requests that are the only one of their kind are pooled as kind 0.
void SampleSet::numberKinds()
{
    std::unordered_map<std::uint32_t, int> sizes;
    for (const Sample &sample : m_samples)
        ++sizes[sample.kind];
    std::unordered_map<std::uint32_t, std::size_t> numbers;
    for (Sample &sample : m_samples) {
        const bool isSingleton = sizes[sample.kind] == 1;
        m_singletons += isSingleton ? 1 : 0;
        sample.kind =
            isSingleton ? 0 : numbers.try_emplace(sample.kind, numbers.size() + 1).first->second;
    }
    m_kindSizes.resize(numbers.size() + 1);
    for (const Sample &sample : m_samples)
        ++m_kindSizes[sample.kind];
}

// An order that is derived from the end times has already seen the data that it explains. Its
// penalty is the entropy of how far it moves the requests.
double SampleSet::costOfOrder(QueueOrder order) const
{
    double moved = 0;
    for (const Sample &sample : m_samples) {
        const auto &turns = sample.interval->turns;
        moved += std::abs(static_cast<double>(turns[static_cast<std::size_t>(order)]) - turns[0]);
    }
    const auto count = static_cast<double>(size());
    const double mean = moved / count;
    return mean > 0 ? count * (std::log1p(mean) + mean * std::log1p(1 / mean)) : 0;
}

SampleSet::WorkEstimates SampleSet::estimateWork(const LoadModel &model) const
{
    const ServerSettings server = model.server();
    std::vector<double> paces(m_bands, 1);
    std::vector<double> logPaces(m_bands);
    for (std::uint32_t band = 1; model.isProcessorSharing() && band < m_bands; ++band) {
        paces[band] = 1 / server.stretch(loadOfBand(band));
        logPaces[band] = std::log(paces[band]);
    }

    double likelihood = -m_orderCosts[static_cast<std::size_t>(model.order)];
    const auto workOf = [&](const Sample &sample) {
        if (model.isProcessorSharing()) {
            double work = 0;
            for (const TimeInBand &part : sample.timesInBands)
                work += part.ms * paces[part.band];
            likelihood += logPaces[sample.lastBand];
            return work;
        }
        const auto workIn = [&](QueueOrder order) {
            return sample.profile->workAfterQueue(*sample.interval, model.workers, order,
                                                  model.roundTripMs);
        };
        if (const std::optional<double> work = workIn(model.order))
            return *work;
        likelihood -= kOvertakingCost;
        return workIn(QueueOrder::ByEnd).value_or(0);
    };

    WorkEstimates works{{}, std::vector<double>(m_kindSizes.size())};
    works.each.reserve(size());
    for (const Sample &sample : m_samples) {
        works.each.push_back(std::max(workOf(sample), sample.interval->duration() * 1e-7));
        works.sums[sample.kind] += works.each.back();
    }
    works.logLikelihood = likelihood;
    return works;
}

ScoredModel SampleSet::score(const LoadModel &model) const
{
    auto [each, sums, likelihood] = estimateWork(model);
    double logs = 0;
    for (const double work : each)
        logs += std::log(work);
    const auto count = static_cast<double>(size());
    double freedom = count;
    double total = 0;
    double logsOfMeans = 0;
    for (std::size_t kind = 0; kind < sums.size(); ++kind) {
        if (const int members = m_kindSizes[kind]; members > 0) {
            --freedom;
            total += sums[kind];
            logsOfMeans += members * std::log(sums[kind] / members);
        }
    }
    const double spread = std::max(0.0, logsOfMeans - logs) / std::max(freedom, 1.0) + kMinSpread;
    likelihood += count * gammaFit(spread) - logs;
    return {model, likelihood * freedom / count, total / count, spread};
}

std::vector<SampleSet::RelativeWork>
SampleSet::relativeWorkByLoad(const LoadModel &model, std::uint32_t (*groupOf)(int)) const
{
    const WorkEstimates works = estimateWork(model);
    std::vector<RelativeWork> groups(m_bands);
    for (std::size_t index = 0; index < size(); ++index) {
        const Sample &sample = m_samples[index];
        const double share = works.each[index] * m_kindSizes[sample.kind] / works.sums[sample.kind];
        RelativeWork &group = groups.at(groupOf(sample.load));
        group = {group.count + 1, group.sum + share, group.squares + share * share};
    }
    std::erase_if(groups,
                  [](const RelativeWork &group) { return group.count < kMinSamplesPerLoad; });
    return groups;
}

double SampleSet::worstError(const LoadModel &model) const
{
    double worst = 0;
    for (const RelativeWork &shares : relativeWorkByLoad(model, doublingOfLoad)) {
        const double mean = shares.mean();
        const double error =
            std::sqrt(std::max(0.0, shares.squares / shares.count - mean * mean) / shares.count);
        if (std::abs(mean - 1) > 3 * error)
            worst = std::max(worst, std::abs(mean - 1));
    }
    return worst;
}

double SampleSet::varianceAcrossLoads(const LoadModel &model) const
{
    double squares = 0;
    for (const RelativeWork &shares : relativeWorkByLoad(model, bandOfLoad))
        squares += shares.count * std::pow(std::log(shares.mean()), 2);
    return squares / static_cast<double>(size());
}

int SampleSet::unseenLoad() const
{
    std::vector<int> loads;
    for (const Sample &sample : m_samples)
        loads.push_back(sample.load);
    std::ranges::sort(loads);
    // A few requests see every load while a capture ramps up and down.
    const std::size_t few = std::max<std::size_t>(kMinSamplesPerLoad, size() / 20);
    std::pair<double, int> widest{3, 0};
    for (std::size_t low = few; low + 2 * few < size(); ++low) {
        const double below = loads[low];
        const double above = loads[low + few];
        widest = std::max(widest, {above / below, std::lround(std::sqrt(below * above))});
    }
    return widest.second;
}

double SampleSet::roundTripFor(int workers, QueueOrder order) const
{
    struct Sum
    {
        double count = 0;
        double ms = 0;
        double squares = 0;
    };
    // For each kind: those that found a worker free, and those that waited.
    std::vector<std::array<Sum, 2>> kinds(m_kindSizes.size());
    for (const Sample &sample : m_samples) {
        if (const auto work = sample.profile->workAfterQueue(*sample.interval, workers, order, 0)) {
            Sum &sum = kinds[sample.kind][sample.loadAtArrival > workers ? 1 : 0];
            sum = {sum.count + 1, sum.ms + *work, sum.squares + *work * *work};
        }
    }
    double weights = 0;
    double excess = 0;
    double squares = 0;
    double freedom = 0;
    for (const auto &[unhindered, waited] : kinds) {
        if (unhindered.count == 0 || waited.count == 0)
            continue;
        const double weight = unhindered.count * waited.count / (unhindered.count + waited.count);
        weights += weight;
        excess += weight * (unhindered.ms / unhindered.count - waited.ms / waited.count);
        for (const Sum &sum : {unhindered, waited}) {
            squares += sum.squares - sum.ms * sum.ms / sum.count;
            freedom += sum.count - 1;
        }
    }
    // The first few are not enough, since their times include opening connections.
    if (weights < 8)
        return 0;
    const double ms = excess / weights;
    const double error = std::sqrt(std::max(0.0, squares) / std::max(freedom, 1.0) / weights);
    return ms > 3 * error && ms < m_fastestMs ? ms : 0;
}

Trend SampleSet::trendWith(int Sample::*load) const
{
    std::vector<double> meanLoads(m_kindSizes.size());
    std::vector<double> meanTimes(m_kindSizes.size());
    for (const Sample &sample : m_samples) {
        meanLoads[sample.kind] += std::log(sample.*load) / m_kindSizes[sample.kind];
        meanTimes[sample.kind] += std::log(sample.interval->duration()) / m_kindSizes[sample.kind];
    }
    double loads = 0;
    double times = 0;
    double both = 0;
    for (const Sample &sample : m_samples) {
        const double x = std::log(sample.*load) - meanLoads[sample.kind];
        const double y = std::log(sample.interval->duration()) - meanTimes[sample.kind];
        loads += x * x;
        times += y * y;
        both += x * y;
    }
    const double freedom = static_cast<double>(size()) - static_cast<double>(m_kindSizes.size());
    if (loads < 1e-6 || freedom < 2)
        return {};
    const double slope = both / loads;
    return {slope, std::sqrt(std::max(times - slope * both, 1e-9) / freedom / loads)};
}

} // namespace qs
