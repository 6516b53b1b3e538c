#include "server_fit.h"

#include <algorithm>

namespace qs {

bool failuresMatch(double simulated, double measured)
{
    const double most = std::max(simulated, measured);
    return std::abs(simulated - measured) <= std::max(0.2 * most, 3 * std::sqrt(most));
}

// A queue gives the service time without the wait, so it also covers every lower load.
int ServerFit::leastLoad() const
{
    return load.model.hasQueue() ? 1
           : load.points.empty() ? kUnlimited
                                 : static_cast<int>(std::lround(load.points.front().load));
}

void ServerFit::applyTo(Scenario &scenario) const
{
    ServerSettings &server = scenario.server = load.model.server();
    scenario.network.rtt = refusals.roundTrip;
    server.rate = refusals.rate;
    if (refusals.maxInFlight != kUnlimited) {
        server.capacity = std::min(server.capacity, refusals.maxInFlight);
        server.queue = refusals.maxInFlight - server.capacity;
    }
}

double ServerFit::delayMs(double limit, double meanWorkMs) const
{
    const double taken = std::min<double>(limit, refusals.maxInFlight);
    return std::max(meanWorkMs, 1e-3) * load.model.slowdownAt(taken) + toMs(refusals.roundTrip);
}

double ServerFit::throughput(double limit, double meanWorkMs) const
{
    const double served =
        1e3 * std::min<double>(limit, refusals.maxInFlight) / delayMs(limit, meanWorkMs);
    const RateSettings &rate = refusals.rate;
    return rate.isOn() ? std::min(served, rate.count / toSeconds(rate.per)) : served;
}

int ServerFit::knee(int most, double meanWorkMs, double share) const
{
    double peak = 0;
    for (int limit = 1; limit <= most; ++limit)
        peak = std::max(peak, throughput(limit, meanWorkMs));
    int limit = 1;
    while (throughput(limit, meanWorkMs) < share * peak)
        ++limit;
    return limit;
}

ServerFit fitServer(std::span<const Measurement> measurements, const RefusalRule &refusals,
                    int leastAtALoad)
{
    std::vector<LoadProfile> profiles;
    for (const Measurement &measurement : measurements)
        profiles.emplace_back(measurement, refusals);
    ServerFit fit{fitLoadModel({measurements, profiles, leastAtALoad},
                               std::ranges::all_of(measurements, &Measurement::hasExactTimes)),
                  refusals, std::vector<double>(measurements.front().requests.size())};
    const LoadProfile &first = profiles.front();
    const std::vector<double> works = first.works(fit.load.model);
    for (std::size_t interval = 0; interval < works.size(); ++interval)
        fit.workMs[first.intervals()[interval].request] = works[interval];
    return fit;
}

void markAsFitted(Scenario &scenario)
{
    scenario.measured.basis = Basis::Fitted;
    scenario.measured.fittedAs = scenario.server.loadFacts();
}

} // namespace qs
