#include "server_fit.h"

#include <algorithm>

namespace qs {

void ServerFit::applyTo(Scenario &scenario) const
{
    scenario.server = load.slowing.server();
    scenario.network.rtt = fromMs(load.slowing.roundTripMs);
    scenario.measured = measured;
    ServerSettings &server = scenario.server;
    const RefusalRule rule = refusals.value_or(RefusalRule());
    server.rate = rule.rate;
    if (rule.mostAtOnce != kUnlimited) {
        server.capacity = std::min(server.capacity, rule.mostAtOnce);
        server.queue = rule.mostAtOnce - server.capacity;
    }
    if (measured.basis == Basis::Fitted)
        scenario.measured.fittedAs = server.loadFacts();
}

double ServerFit::throughput(double limit, double meanWorkMs) const
{
    const RefusalRule rule = refusals.value_or(RefusalRule());
    const double served =
        load.slowing.throughput(std::min<double>(limit, rule.mostAtOnce), meanWorkMs);
    return rule.rate.isOn() ? std::min(served, rule.rate.count / toSeconds(rule.rate.per)) : served;
}

double ServerFit::delayMs(double limit, double meanWorkMs) const
{
    const double taken = std::min<double>(limit, refusals.value_or(RefusalRule()).mostAtOnce);
    return 1e3 * taken / load.slowing.throughput(taken, meanWorkMs);
}

ServerFit fitServer(std::span<const Measurement> measurements)
{
    const bool isExact = std::ranges::all_of(measurements, &Measurement::hasExactTimes);
    ServerFit fit;
    if (isExact)
        fit.refusals = fitRefusals(measurements);
    std::vector<LoadProfile> profiles;
    for (const Measurement &measurement : measurements)
        profiles.emplace_back(measurement, !fit.refusals);
    const Evidence evidence(measurements, profiles);
    fit.load = fitSlowing(evidence, isExact);
    Slowing &slowing = fit.load.slowing;
    if (fit.refusals && slowing.roundTripMs == 0)
        slowing.roundTripMs = std::min(fit.refusals->answerMs, evidence.quickMs());
    const auto refusesMany = [](const Measurement &measurement) {
        const auto refused = measurement.refusals();
        return refused >= 10 && refused * 4 > std::ssize(measurement.requests);
    };
    fit.hasUnexplainedRefusals = !fit.refusals && std::ranges::any_of(measurements, refusesMany);
    // A server that stays fast only by refusing requests is not unaffected by load.
    if (fit.hasUnexplainedRefusals && slowing.complexity() == 0)
        fit.load = {};
    // A queue model gives the service time without queueing, so it also covers every lower load.
    fit.measured = {fit.load.isKnown || fit.refusals ? Basis::Fitted : Basis::Assumed,
                    slowing.hasLine() ? 1 : evidence.leastLoad(), evidence.mostLoad()};

    const LoadProfile &first = profiles.front();
    const std::vector<double> works = first.works(slowing);
    fit.workMs.resize(measurements.front().requests.size());
    for (std::size_t visit = 0; visit < works.size(); ++visit)
        fit.workMs[first.visits()[visit].request] = works[visit];
    return fit;
}

} // namespace qs
