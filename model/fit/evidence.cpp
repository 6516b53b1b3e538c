#include "evidence.h"
#include "draw.h"
#include "gamma.h"

#include <algorithm>

#include <bit>
#include <unordered_map>

namespace qs {

namespace {

constexpr std::size_t kSamplesEach = 2000;
/// The first requests meet an empty server, so they say the most about unloaded service times.
constexpr std::size_t kFirstSamples = 100;
/// Differences in work of less than about 3% are noise.
constexpr double kMinSpread = 0.03 * 0.03 / 2;
/// The log-likelihood penalty for a request that ended before its turn in the queue.
constexpr double kOvertakingCost = 5;
/// A load level with fewer samples than this is ignored.
constexpr int kMinAtALoad = 8;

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

Evidence::Evidence(std::span<const Measurement> measurements, std::span<const LoadProfile> profiles)
{
    for (std::size_t index = 0; index < profiles.size(); ++index)
        addSamples(measurements[index], profiles[index]);
    if (m_samples.empty())
        return;
    numberKinds();
    for (const LineOrder order : {LineOrder::Between, LineOrder::ByEnd})
        m_orderCosts[static_cast<std::size_t>(order)] = costOfOrder(order);
    std::vector<double> durations;
    for (const Sample &sample : m_samples)
        durations.push_back(sample.visit->duration());
    m_quickMs = nthLeast(durations, durations.size() / 100);
}

void Evidence::addSamples(const Measurement &measurement, const LoadProfile &profile)
{
    const std::size_t first = m_samples.size();
    const std::vector<LoadProfile::Visit> &visits = profile.visits();
    const double share = double{kSamplesEach} / static_cast<double>(visits.size() + 1);
    std::vector<double> durations;
    for (std::uint32_t index = 0; index < visits.size(); ++index) {
        const LoadProfile::Visit &visit = visits[index];
        const Observation &request = measurement.requests[visit.request];
        if (request.outcome != Observation::Outcome::Served || visit.duration() <= 0
            || (index >= kFirstSamples && !Draw(1, index, 0, Purpose::Service).happens(share)))
            continue;
        m_samples.push_back({&profile, &visit, request.kind, profile.loadFoundBy(index)});
        durations.push_back(visit.duration());
    }
    if (durations.empty())
        return;

    const double soon = nthLeast(durations, durations.size() / 2) / 2;
    for (Sample &sample : std::span(m_samples).subspan(first)) {
        const LoadProfile::Visit &visit = *sample.visit;

        sample.load = std::max(sample.loadFound, profile.loadAt(visit.start + soon));
        // A little before its end, since the order of those that end together is noise.
        sample.lastBand = bandOfLoad(profile.loadAt(visit.end - visit.duration() / 50));
    }
    m_bands = std::max(m_bands, bandOfLoad(static_cast<int>(visits.size())) + 1);
    addSpells(profile, first);
    widenLoadRange(first);
}

void Evidence::addSpells(const LoadProfile &profile, std::size_t first)
{
    std::vector<Sample *> sampleOf(profile.visits().size());
    for (Sample &sample : std::span(m_samples).subspan(first))
        sampleOf[sample.visit - profile.visits().data()] = &sample;

    std::vector<double> spent(m_bands);
    std::unordered_map<std::size_t, std::vector<double>> spentBefore;
    profile.walk([&](double ms, int load) { spent[bandOfLoad(load)] += ms; },
                 [&](std::size_t visit) {
                     if (sampleOf[visit] != nullptr)
                         spentBefore[visit] = spent;
                 },
                 [&](std::size_t visit) {
                     if (sampleOf[visit] == nullptr)
                         return;
                     const auto before = spentBefore.extract(visit);
                     for (std::uint32_t band = 1; band < m_bands; ++band) {
                         if (const double ms = spent[band] - before.mapped()[band]; ms > 0)
                             sampleOf[visit]->spells.push_back({band, ms});
                     }
                 });
}

void Evidence::widenLoadRange(std::size_t first)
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
void Evidence::numberKinds()
{
    std::unordered_map<std::uint32_t, int> sizes;
    for (const Sample &sample : m_samples)
        ++sizes[sample.kind];
    std::unordered_map<std::uint32_t, std::size_t> numbers;
    for (Sample &sample : m_samples) {
        const bool isAlone = sizes[sample.kind] == 1;
        m_alone += isAlone ? 1 : 0;
        sample.kind =
            isAlone ? 0 : numbers.try_emplace(sample.kind, numbers.size() + 1).first->second;
    }
    m_kindSizes.resize(numbers.size() + 1);
    for (const Sample &sample : m_samples)
        ++m_kindSizes[sample.kind];
}

// An order that is derived from the end times has already seen the data that it explains. Its
// penalty is the entropy of how far it moves the requests.
double Evidence::costOfOrder(LineOrder order) const
{
    double moved = 0;
    for (const Sample &sample : m_samples) {
        const auto &turns = sample.visit->turns;
        moved += std::abs(static_cast<double>(turns[static_cast<std::size_t>(order)]) - turns[0]);
    }
    const auto count = static_cast<double>(size());
    const double mean = moved / count;
    return mean > 0 ? count * (std::log1p(mean) + mean * std::log1p(1 / mean)) : 0;
}

Evidence::Works Evidence::worksUnder(const Slowing &slowing) const
{
    const ServerSettings server = slowing.server();
    std::vector<double> paces(m_bands, 1);
    std::vector<double> logPaces(m_bands);
    for (std::uint32_t band = 1; slowing.shares() && band < m_bands; ++band) {
        paces[band] = 1 / server.stretch(loadOfBand(band));
        logPaces[band] = std::log(paces[band]);
    }

    double likelihood = -m_orderCosts[static_cast<std::size_t>(slowing.order)];
    const auto workOf = [&](const Sample &sample) {
        if (slowing.shares()) {
            double work = 0;
            for (const Spell &spell : sample.spells)
                work += spell.ms * paces[spell.band];
            likelihood += logPaces[sample.lastBand];
            return work;
        }
        const auto workIn = [&](LineOrder order) {
            return sample.profile->workAfterLine(*sample.visit, slowing.workers, order,
                                                 slowing.roundTripMs);
        };
        if (const std::optional<double> work = workIn(slowing.order))
            return *work;
        likelihood -= kOvertakingCost;
        return workIn(LineOrder::ByEnd).value_or(0);
    };

    Works works{{}, std::vector<double>(m_kindSizes.size())};
    works.each.reserve(size());
    for (const Sample &sample : m_samples) {
        works.each.push_back(std::max(workOf(sample), sample.visit->duration() * 1e-7));
        works.sums[sample.kind] += works.each.back();
    }
    works.logLikelihood = likelihood;
    return works;
}

Explanation Evidence::weigh(const Slowing &slowing) const
{
    auto [each, sums, likelihood] = worksUnder(slowing);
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
    return {slowing, likelihood * freedom / count, total / count, spread};
}

std::vector<Evidence::Shares> Evidence::sharesByLoad(const Slowing &slowing,
                                                     std::uint32_t (*groupOf)(int)) const
{
    const Works works = worksUnder(slowing);
    std::vector<Shares> groups(m_bands);
    for (std::size_t index = 0; index < size(); ++index) {
        const Sample &sample = m_samples[index];
        const double share = works.each[index] * m_kindSizes[sample.kind] / works.sums[sample.kind];
        Shares &group = groups.at(groupOf(sample.load));
        group = {group.count + 1, group.sum + share, group.squares + share * share};
    }
    std::erase_if(groups, [](const Shares &group) { return group.count < kMinAtALoad; });
    return groups;
}

double Evidence::misfit(const Slowing &slowing) const
{
    double worst = 0;
    for (const Shares &shares : sharesByLoad(slowing, doublingOfLoad)) {
        const double mean = shares.mean();
        const double error =
            std::sqrt(std::max(0.0, shares.squares / shares.count - mean * mean) / shares.count);
        if (std::abs(mean - 1) > 3 * error)
            worst = std::max(worst, std::abs(mean - 1));
    }
    return worst;
}

double Evidence::unevenness(const Slowing &slowing) const
{
    double squares = 0;
    for (const Shares &shares : sharesByLoad(slowing, bandOfLoad))
        squares += shares.count * std::pow(std::log(shares.mean()), 2);
    return squares / static_cast<double>(size());
}

int Evidence::unseenLoad() const
{
    std::vector<int> loads;
    for (const Sample &sample : m_samples)
        loads.push_back(sample.load);
    std::ranges::sort(loads);
    // A few requests see every load while a capture ramps up and down.
    const std::size_t few = std::max<std::size_t>(kMinAtALoad, size() / 20);
    std::pair<double, int> widest{3, 0};
    for (std::size_t low = few; low + 2 * few < size(); ++low) {
        const double below = loads[low];
        const double above = loads[low + few];
        widest = std::max(widest, {above / below, std::lround(std::sqrt(below * above))});
    }
    return widest.second;
}

double Evidence::roundTripFor(int workers, LineOrder order) const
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
        if (const auto work = sample.profile->workAfterLine(*sample.visit, workers, order, 0)) {
            Sum &sum = kinds[sample.kind][sample.loadFound > workers ? 1 : 0];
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
    return ms > 3 * error && ms < m_quickMs ? ms : 0;
}

Trend Evidence::trendWith(int Sample::*load) const
{
    std::vector<double> meanLoads(m_kindSizes.size());
    std::vector<double> meanTimes(m_kindSizes.size());
    for (const Sample &sample : m_samples) {
        meanLoads[sample.kind] += std::log(sample.*load) / m_kindSizes[sample.kind];
        meanTimes[sample.kind] += std::log(sample.visit->duration()) / m_kindSizes[sample.kind];
    }
    double loads = 0;
    double times = 0;
    double both = 0;
    for (const Sample &sample : m_samples) {
        const double x = std::log(sample.*load) - meanLoads[sample.kind];
        const double y = std::log(sample.visit->duration()) - meanTimes[sample.kind];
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
