#pragma once

#include <algorithm>
#include <deque>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace qs::test {

/// A server in steps of a millisecond. It shares no code with the model that is fitted to it.
struct ToyServer
{
    struct Answer
    {
        std::size_t request = 0;
        int status = 200;
    };

    std::size_t workers = 1'000'000;
    std::size_t mostAtOnce = 1'000'000; ///< It answers 503 beyond these.
    double cores = 1e6;
    double contention = 0;
    double leastMs = 80;
    double mostMs = 120;
    double doublesAt = 1e12; ///< Work grows with the square of the requests that it finds there.
    double burst = 1e6;      ///< The size of a bucket of tokens, of which a request takes one.
    double refillPerMs = 1e6;
    int slowFromMs = 0; ///< For a while it has `slowSpeed`, as when other work takes its cores.
    int slowUntilMs = 0;
    double slowSpeed = 0.5;
    unsigned failsOneIn = 0; ///< By chance, and after the work.
    unsigned hangsOneIn = 0;
    int quota = 1'000'000; ///< In each window, which the first request after the last one opens.
    int windowMs = 1000;
    int refusesWith = 503;

    void take(std::size_t request)
    {
        const double share = static_cast<double>(draws() % 1000) / 1000;
        const double crowd = static_cast<double>(open.size() + 1) / doublesAt;
        if (ageMs >= windowEndMs) {
            windowEndMs = ageMs + windowMs;
            used = 0;
        }
        if (hangsOneIn > 0 && draws() % hangsOneIn == 0)
            return;
        if (open.size() < mostAtOnce && spent + 1 <= burst && used < quota) {
            ++spent;
            ++used;
            open.emplace_back(request,
                              (leastMs + (mostMs - leastMs) * share) * (1 + crowd * crowd));
        } else {
            refused.push_back({request, refusesWith});
        }
    }

    std::vector<Answer> workForOneMs()
    {
        std::vector<Answer> answers = std::exchange(refused, {});
        spent = std::max(0.0, spent - refillPerMs);
        ++ageMs;
        const double speed = ageMs > slowFromMs && ageMs <= slowUntilMs ? slowSpeed : 1;
        const std::size_t busy = std::min(workers, open.size());
        const double beyond = std::max(0.0, static_cast<double>(busy) - cores);
        for (std::size_t place = 0; place < busy; ++place) {
            auto &[request, leftMs] = open[place];
            leftMs -= speed * cores / (cores + beyond) / (1 + contention * beyond);
            if (leftMs <= 0)
                answers.push_back(
                    {request, failsOneIn > 0 && draws() % failsOneIn == 0 ? 503 : 200});
        }
        std::erase_if(open, [](const auto &each) { return each.second <= 0; });
        return answers;
    }

    std::deque<std::pair<std::size_t, double>> open = {};
    std::vector<Answer> refused = {};
    double spent = 0;
    int ageMs = 0;
    int used = 0;
    int windowEndMs = 0;
    std::mt19937 draws{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a test is the same every time.
};

/// What a client sees that keeps `limit` of its `jobs` in flight. Its stamps tell apart the
/// requests of one millisecond, unless they are coarse.
struct ToyLoad
{
    ToyLoad(ToyServer server, std::size_t jobs, std::size_t limit, bool hasCoarseStamps = false)
    {
        std::vector<int> starts;
        for (std::size_t ended = 0; ended < jobs;) {
            for (; starts.size() < std::min(jobs, ended + limit); starts.push_back(totalMs))
                server.take(starts.size());
            ++totalMs;
            for (const auto &[request, status] : server.workForOneMs()) {
                ++ended;
                const double lag = hasCoarseStamps ? 0 : static_cast<double>(request) / 1000;
                csv += std::to_string(starts[request] + lag) + ','
                       + std::to_string(totalMs - starts[request]) + ',' + std::to_string(status)
                       + '\n';
            }
        }
    }

    int totalMs = 0;
    std::string csv = "start,duration,status\n"; ///< In order of end, as load tools write it.
};

} // namespace qs::test
