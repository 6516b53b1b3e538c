#include "quota_watch.h"

namespace qs {

namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxQuotas = 8;

/// By the last answer, less those that have gone since.
std::int64_t leftOf(const Quota &quota, std::int64_t sent)
{
    return quota.remaining - (sent - 1 - quota.lastRequest);
}

} // namespace

Time commonWindowFrom(Time least)
{
    for (const Time common : std::initializer_list<Time>{1s, 5s, 10s, 15s, 20s, 30s, 1min, 2min,
                                                         5min, 10min, 15min, 30min, 1h, 24h}) {
        if (common >= least)
            return common;
    }
    return std::min<Time>(least, std::chrono::days(366));
}

// The first request of a window sees all of it ahead. One that follows the clock may be nearly
// over.
Time Quota::window() const
{
    if (statedWindow)
        return std::min<Time>(*statedWindow, std::chrono::days(366));
    const Time seen = std::max<Time>(1s, std::chrono::ceil<std::chrono::seconds>(longestReset));
    const bool wasFull = remainingAtFirst + 1 >= limit && longestReset > Time();
    if (hasRenewed || (wasFull && commonWindowFrom(seen) <= seen + 1s))
        return seen < 15s ? seen : commonWindowFrom(seen - 1s);
    return seen <= 1min ? 1min : seen <= 1h ? 1h : commonWindowFrom(seen);
}

bool Quota::mayReturnWithin(Time patience) const
{
    return (isWindowGuessed() && longestReset > Time() ? longestReset : window()) <= patience;
}

void QuotaWatch::note(std::int64_t request, Time start, Time end,
                      const std::vector<QuotaReading> &readings)
{
    for (const QuotaReading &reading : readings) {
        if (m_quotas.size() == kMaxQuotas && !m_quotas.contains(reading.limit))
            continue;
        Quota &quota = m_quotas[reading.limit];
        if (request < quota.lastRequest)
            continue;
        const bool isFirst = quota.lastRequest < 0;
        const bool isDue = isFirst || start >= quota.resetAt;
        const int remaining = reading.remaining.value_or(
            isDue ? reading.limit - 1 : static_cast<int>(leftOf(quota, request + 1)));
        // Answers that overtake each other also make it rise, but only a little.
        quota.hasRenewed = quota.hasRenewed
                           || (!isFirst && reading.resetIn && remaining > quota.remaining
                               && (isDue || remaining + 2 >= reading.limit));
        quota.limit = reading.limit;
        quota.statedWindow = reading.window;
        quota.remainingAtFirst = isFirst ? remaining : quota.remainingAtFirst;
        quota.remaining = remaining;
        quota.lastRequest = request;
        if (reading.resetIn) {
            quota.resetAt = end + *reading.resetIn;
            quota.longestReset =
                std::max(quota.longestReset, reading.resetIsAMoment
                                                 ? std::max(Time(1), quota.resetAt - start - 1s)
                                                 : *reading.resetIn);
        } else if (isDue) {
            quota.resetAt = end + quota.window();
        }
    }
}

std::vector<Quota> QuotaWatch::quotasFor(int jobs) const
{
    std::vector<Quota> quotas;
    quotas.reserve(m_quotas.size());
    for (const auto &[limit, quota] : m_quotas)
        quotas.push_back(quota);
    std::ranges::stable_sort(quotas, std::greater(), [jobs](const Quota &quota) {
        const int wholeWindows = (jobs - 1) / quota.limit;
        return wholeWindows * toSeconds(quota.window());
    });
    return quotas;
}

int QuotaWatch::allowance(std::int64_t sent, Time patience, double share) const
{
    std::int64_t least = kUnlimited;
    for (const auto &[limit, quota] : m_quotas) {
        if (!quota.mayReturnWithin(patience))
            least = std::min<std::int64_t>(
                least, leftOf(quota, sent) - std::llround((1 - share) * quota.remainingAtFirst));
    }
    return static_cast<int>(std::max<std::int64_t>(least, 0));
}

Time QuotaWatch::awaitedRenewal(Time patience) const
{
    Time latest{};
    for (const auto &[limit, quota] : m_quotas) {
        if (quota.isWindowGuessed() && quota.mayReturnWithin(patience))
            latest = std::max(latest, quota.resetAt);
    }
    return latest;
}

// After a reset one request goes alone, and its answer says how many may follow.
Time QuotaWatch::opensAt(std::int64_t sent, Time patience) const
{
    Time latest{};
    for (const auto &[limit, quota] : m_quotas) {
        if (quota.mayReturnWithin(patience) && leftOf(quota, sent) <= (limit + 6) / 10)
            latest = std::max(latest, quota.resetAt + 50ms);
    }
    return latest;
}

} // namespace qs
