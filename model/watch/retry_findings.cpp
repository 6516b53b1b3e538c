#include "retry_findings.h"

#include "format.h"

#include <span>

namespace qs {
namespace {

using namespace std::chrono_literals;

/// Time enough for a program to read an answer and send again, or for a script to start curl.
constexpr Time kAtOnce = 25ms;

bool isAtOnce(const SeenRetry &retry)
{
    return retry.wait() < kAtOnce;
}

/// Whether the server chose the wait.
bool waitedAsAsked(const SeenRetry &retry)
{
    return retry.asked && std::chrono::abs(retry.wait() - *retry.asked) <= *retry.asked / 10 + 50ms;
}

QString retriesText(std::int64_t count)
{
    return plural(count, Tr::tr("1 retry"), Tr::tr("%1 retries"));
}

// Some libraries make the first retry at once and back off from the second, and browsers and Go
// send again at once when a connection dies. So it takes more first retries than later ones.
std::optional<ClientFinding> findRetriesAtOnce(std::vector<SeenRetry> retries)
{
    std::erase_if(retries, [](const SeenRetry &retry) {
        return waitedAsAsked(retry) || (retry.number == 1 && !isHttp(retry.after));
    });
    const auto isLater = [](const SeenRetry &retry) { return retry.number > 1; };
    const auto later = std::ranges::count_if(retries, isLater);
    const auto laterAtOnce = std::ranges::count_if(
        retries, [&](const SeenRetry &retry) { return isLater(retry) && isAtOnce(retry); });
    const auto atOnce = std::ranges::count_if(retries, isAtOnce);
    const auto all = std::ssize(retries);
    const bool byLater = laterAtOnce >= 2 && 5 * laterAtOnce >= 4 * later && 5 * atOnce >= 4 * all;
    const bool byFirst = laterAtOnce == later && atOnce >= 5 && 10 * atOnce >= 9 * all;
    if (!byLater && !byFirst)
        return std::nullopt;
    const SeenRetry &first = *std::ranges::find_if(retries, isAtOnce);
    return ClientFinding{
        ClientFinding::Kind::NoBackoff, first.at, first.job,
        Tr::tr("It retried without backoff: %1 of %2 came within %3 of the failure.")
            .arg(formatCount(atOnce), retriesText(std::ssize(retries)), formatTime(kAtOnce))};
}

// Jitter can repeat a wait by chance, and a cap repeats one by design. So nearly all waits must be
// alike, the first of a long series among them.
std::optional<ClientFinding> findFixedWaits(std::vector<SeenRetry> retries)
{
    constexpr std::uint32_t kEnough = 5;
    std::erase_if(retries, waitedAsAsked);
    const auto longest = std::ranges::max_element(retries, {}, &SeenRetry::number);
    if (longest == retries.end() || longest->number < kEnough)
        return std::nullopt;
    const SeenRetry &first = *std::ranges::find(retries, longest->job, &SeenRetry::job);
    const auto isAlike = [&](const SeenRetry &retry) {
        return std::chrono::abs(retry.wait() - first.wait()) <= first.wait() / 8 + 10ms;
    };
    if (first.number > 1 || first.wait() >= 1s || !isAlike(*longest)
        || 10 * std::ranges::count_if(retries, isAlike) < 9 * std::ssize(retries))
        return std::nullopt;
    return ClientFinding{
        ClientFinding::Kind::NoBackoff, first.at, first.job,
        Tr::tr("It retried without backoff: job %1 waited about %2 before each of its %3.")
            .arg(QString::number(number(first.job)), formatTime(first.wait()),
                 retriesText(longest->number))};
}

/// Whether those that failed together all waited alike, but for a tenth of stragglers.
bool waitedAlike(std::span<SeenRetry> burst)
{
    std::ranges::sort(burst, {}, &SeenRetry::wait);
    const Time usual = burst[burst.size() / 2].wait();
    const Time spread =
        burst[burst.size() - 1 - burst.size() / 10].wait() - burst[burst.size() / 10].wait();
    return spread <= std::min(std::max<Time>(15ms, usual / 25), usual / 10);
}

} // namespace

std::optional<ClientFinding> findEarlyRetries(const std::vector<SeenRetry> &retries)
{
    // Timers fire a little early, and a date is good to the second.
    const auto isEarly = [](const SeenRetry &retry) {
        return retry.asked && retry.wait() < *retry.asked - *retry.asked / 50 - 20ms;
    };
    const auto first = std::ranges::find_if(retries, isEarly);
    if (first == retries.end())
        return std::nullopt;
    return ClientFinding{
        ClientFinding::Kind::IgnoredRetryAfter, first->at, first->job,
        Tr::tr("It retried before Retry-After allowed, %1: job %2 was told to wait %3, and came "
               "back after %4.")
            .arg(
                plural(std::ranges::count_if(retries, isEarly), Tr::tr("once"), Tr::tr("%1 times")),
                QString::number(number(first->job)), formatTime(first->asked.value_or(Time())),
                formatTime(first->wait()))};
}

std::optional<ClientFinding> findLackOfBackoff(const std::vector<SeenRetry> &retries)
{
    std::optional<ClientFinding> atOnce = findRetriesAtOnce(retries);
    return atOnce ? atOnce : findFixedWaits(retries);
}

// A burst is of jobs that failed within a quarter of their wait, on the same attempt. Jitter can
// keep a small one together by chance, so most bursts must stay together.
std::optional<ClientFinding> findLockstep(std::vector<SeenRetry> retries)
{
    constexpr std::int64_t kSmallestBurst = 3;
    constexpr std::int64_t kEnough = 5;
    std::erase_if(retries, [](const SeenRetry &retry) {
        return retry.wait() < 2 * kAtOnce || waitedAsAsked(retry);
    });
    std::ranges::sort(retries, {}, [](const SeenRetry &retry) {
        return std::pair(retry.number, retry.failedAt);
    });
    std::int64_t inBursts = 0;
    std::int64_t together = 0;
    std::optional<ClientFinding> found;
    for (auto first = retries.begin(); first != retries.end();) {
        const auto end =
            std::find_if(first, retries.end(), [first = *first](const SeenRetry &retry) {
                return retry.number != first.number
                       || retry.failedAt > first.failedAt + first.wait() / 4;
            });
        const std::span burst(std::exchange(first, end), end);
        if (std::ssize(burst) < kSmallestBurst)
            continue;
        inBursts += std::ssize(burst);
        if (!waitedAlike(burst))
            continue;
        together += std::ssize(burst);
        const auto [earliest, latest] = std::ranges::minmax(burst, {}, &SeenRetry::at);
        if (!found || earliest.at < found->at) {
            found = {ClientFinding::Kind::RetriesInLockstep, earliest.at, earliest.job,
                     Tr::tr("It retried in lockstep, with no jitter: %1 jobs that failed together "
                            "each waited %2, and came back within %3 of each other.")
                         .arg(formatCount(std::ssize(burst)),
                              formatTime(burst[burst.size() / 2].wait()),
                              formatTime(std::max<Time>(1ms, latest.at - earliest.at)))};
        }
    }
    return together >= kEnough && 3 * together >= 2 * inBursts ? found : std::nullopt;
}

} // namespace qs
