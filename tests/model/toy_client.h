#pragma once

#include "scenario.h"
#include "toy_server.h"

namespace qs::test {

/// Follows a probe's advice against a toy server. It shares no code with the engine.
struct ToyClient
{
    struct Slot
    {
        int readyAt = 0;
        int failures = 0;
    };

    ToyClient(ToyServer server, const Scenario &scenario)
        : advice(scenario.client), workers(advice.limit)
    {
        for (std::int64_t unsent = scenario.jobCount(), open = unsent; open > 0; ++totalMs) {
            tokens = std::min<double>(advice.rate.count,
                                      tokens + advice.rate.count / toMs(advice.rate.per));
            for (std::size_t index = 0; index < workers.size(); ++index) {
                Slot &slot = workers[index];
                if (slot.readyAt <= totalMs && (slot.failures > 0 || unsent > 0) && takeToken()) {
                    unsent -= slot.failures == 0 ? 1 : 0;
                    slot.readyAt = kUnlimited;
                    server.take(index);
                }
            }
            for (const auto &[index, status] : server.workForOneMs())
                open -= endsJob(workers[index], status) ? 1 : 0;
        }
    }

    bool takeToken()
    {
        const bool isBucket = advice.rate.algorithm == RateAlgorithm::Bucket;
        while (!starts.empty() && starts.front() + toMs(advice.rate.per) <= totalMs)
            starts.pop_front();
        if (isBucket ? tokens < 1 : std::ssize(starts) >= advice.rate.count)
            return false;
        --tokens;
        starts.push_back(totalMs);
        return true;
    }

    bool endsJob(Slot &slot, int status)
    {
        const RetrySettings &retry = advice.retry;
        refused += status != 200 ? 1 : 0;
        if (status == 200 || slot.failures == retry.max
            || (status == 403 && retry.alsoOn != status)) {
            lost += status != 200 ? 1 : 0;
            slot = {};
            return true;
        }
        const double waitMs =
            std::min(toMs(retry.base) * std::pow(2, slot.failures++), toMs(retry.cap));
        slot.readyAt = totalMs + static_cast<int>(waitMs * 0.75);
        return false;
    }

    ClientSettings advice;
    std::vector<Slot> workers;
    std::deque<int> starts;
    double tokens = 1e9;
    int totalMs = 0;
    int refused = 0;
    int lost = 0;
};

} // namespace qs::test
