#include "retries.h"

#include <unordered_map>

namespace qs {

namespace {

/// Whether clients also ask again for what they have got, as a site's visitors do.
bool repeatsSuccesses(const Capture::Rows &rows)
{
    std::vector<std::size_t> served;
    for (const Capture::Row &row : rows) {
        if (!row.failed && row.identity != 0)
            served.push_back(row.identity);
    }
    std::ranges::sort(served);
    return (served.end() - std::unique(served.begin(), served.end())) * 100 > std::ssize(served);
}

Time medianOf(std::vector<Time> waits)
{
    std::ranges::sort(waits);
    return waits.empty() ? Time() : waits[waits.size() / 2];
}

} // namespace

std::vector<RetryChain> findRetries(const Capture &capture)
{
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

    const Time longestWait =
        std::chrono::seconds(!ofFailed.empty() && repeatsSuccesses(rows) ? 1 : 120);
    const auto isNoRetry = [&](std::uint32_t before, std::uint32_t next) {
        const Time wait = rows[next].start - rows[before].end();
        const Time overlap = capture.facts.timestampResolution + std::chrono::milliseconds(5);
        return !rows[before].failed || wait < -overlap || wait > longestWait;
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
    std::array<std::vector<Time>, 2> waits; // Before the first retry, and before the second.
    for (const RetryChain &chain : chains) {
        retry.max = std::max(retry.max, static_cast<int>(chain.size()) - 1);
        for (std::size_t next = 1; next < chain.size() && next <= waits.size(); ++next)
            waits.at(next - 1).push_back(
                std::max(Time(), rows[chain[next]].start - rows[chain[next - 1]].end()));
    }
    retry.base = medianOf(waits[0]);
    if (retry.base > Time())
        retry.factor =
            std::clamp(std::round(2 * toMs(medianOf(waits[1])) / toMs(retry.base)) / 2, 1.0, 4.0);
    return retry;
}

} // namespace qs
