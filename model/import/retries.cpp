#include "retries.h"

#include <unordered_map>

namespace qs {

std::vector<RetryChain> findRetries(const Capture &capture)
{
    constexpr Time kLongestWait = std::chrono::minutes(2);
    constexpr std::size_t kMaxAttemptsInVain = 10;
    const Capture::Rows &rows = capture.rows();
    std::unordered_map<std::size_t, RetryChain> ofFailed;
    for (const Capture::Row &row : rows) {
        if (row.failed && row.identity != 0 && capture.facts.hasStarts)
            ofFailed[row.identity];
    }
    for (std::uint32_t index = 0; index < rows.size() && !ofFailed.empty(); ++index) {
        if (const auto found = ofFailed.find(rows[index].identity); found != ofFailed.end())
            found->second.push_back(index);
    }

    const auto isNoRetry = [&](std::uint32_t before, std::uint32_t next) {
        const Time wait = rows[next].start - rows[before].end();
        const Time overlap = capture.facts.timestampResolution + std::chrono::milliseconds(5);
        return !rows[before].failed || wait < -overlap || wait > kLongestWait;
    };
    std::vector<RetryChain> chains;
    for (auto &[identity, chain] : ofFailed) {
        const bool isInVain = rows[chain.back()].failed;
        if (chain.size() > 1 && chain.size() <= (isInVain ? kMaxAttemptsInVain : kMaxRetries)
            && std::adjacent_find(chain.begin(), chain.end(), isNoRetry) == chain.end())
            chains.push_back(std::move(chain));
    }
    // Nothing then shows that the client retries at all.
    if (std::ranges::all_of(chains,
                            [&](const RetryChain &chain) { return rows[chain.back()].failed; }))
        chains.clear();
    return chains;
}

RetrySettings retriesLike(const std::vector<RetryChain> &chains, const Capture::Rows &rows)
{
    RetrySettings retry{.factor = 1};
    std::vector<Time> waits;
    for (const RetryChain &chain : chains) {
        retry.max = std::max(retry.max, static_cast<int>(chain.size()) - 1);
        for (std::size_t next = 1; next < chain.size(); ++next)
            waits.push_back(
                std::max(Time(), rows[chain[next]].start - rows[chain[next - 1]].end()));
    }
    std::ranges::sort(waits);
    retry.base = waits.empty() ? Time() : waits[waits.size() / 2];
    return retry;
}

} // namespace qs
