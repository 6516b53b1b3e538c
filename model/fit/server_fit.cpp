#include "server_fit.h"

#include <algorithm>

namespace qs {

void ServerFit::applyTo(Scenario &scenario) const
{
    scenario.server = load.model.server();
    scenario.network.rtt = fromMs(load.model.roundTripMs);
    scenario.measured = measured;
    ServerSettings &server = scenario.server;
    const RefusalRule rule = refusals.value_or(RefusalRule());
    server.rate = rule.rate;
    if (rule.maxInFlight != kUnlimited) {
        server.capacity = std::min(server.capacity, rule.maxInFlight);
        server.queue = rule.maxInFlight - server.capacity;
    }
    if (measured.basis == Basis::Fitted)
        scenario.measured.fittedAs = server.loadFacts();
}

double ServerFit::throughput(double limit, double meanWorkMs) const
{
    const RefusalRule rule = refusals.value_or(RefusalRule());
    const double served =
        load.model.throughput(std::min<double>(limit, rule.maxInFlight), meanWorkMs);
    return rule.rate.isOn() ? std::min(served, rule.rate.count / toSeconds(rule.rate.per)) : served;
}

double ServerFit::delayMs(double limit, double meanWorkMs) const
{
    const double taken = std::min<double>(limit, refusals.value_or(RefusalRule()).maxInFlight);
    return 1e3 * taken / load.model.throughput(taken, meanWorkMs);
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
    const SampleSet samples(measurements, profiles);
    fit.load = fitLoadModel(samples, isExact);
    LoadModel &model = fit.load.model;
    if (fit.refusals && model.roundTripMs == 0)
        model.roundTripMs = std::min(fit.refusals->answerMs, samples.fastestMs());
    const auto refusesMany = [](const Measurement &measurement) {
        const auto refused = measurement.refusals();
        return refused >= 10 && refused * 4 > std::ssize(measurement.requests);
    };
    fit.hasUnexplainedRefusals = !fit.refusals && std::ranges::any_of(measurements, refusesMany);
    // A server that stays fast only by refusing requests is not unaffected by load.
    if (fit.hasUnexplainedRefusals && model.parameterCount() == 0)
        fit.load = {};
    // A queue model gives the service time without queueing, so it also covers every lower load.
    fit.measured = {fit.load.isKnown || fit.refusals ? Basis::Fitted : Basis::Assumed,
                    model.hasQueue() ? 1 : samples.leastLoad(), samples.mostLoad()};

    const LoadProfile &first = profiles.front();
    const std::vector<double> works = first.works(model);
    fit.workMs.resize(measurements.front().requests.size());
    for (std::size_t interval = 0; interval < works.size(); ++interval)
        fit.workMs[first.intervals()[interval].request] = works[interval];
    return fit;
}

} // namespace qs
