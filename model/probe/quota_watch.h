#pragma once

#include "quota_headers.h"
#include "settings.h"

#include <map>

namespace qs {

/// The shortest window that servers commonly use, and that lasts at least so long.
Time commonWindowFrom(Time least);

/// A quota that the server publishes, as its answers have shown it.
struct Quota
{
    int limit = 0;
    std::optional<Time> statedWindow;
    int remainingAtFirst = 0;
    int remaining = 0;
    std::int64_t lastRequest = -1; ///< Whose answer gave `remaining`.
    Time resetAt{};
    Time longestReset{};
    bool hasRenewed = false;

    Time window() const;
    /// The server has not said how long it is, and no whole one has gone by.
    bool isWindowGuessed() const { return !statedWindow && !hasRenewed; }
    bool mayReturnWithin(Time patience) const;
    RateSettings rate() const { return {limit, window(), RateAlgorithm::Fixed}; }
};

/// Follows the published quotas, so that a probe does not use them up.
class QuotaWatch
{
public:
    /// Requests count from 0.
    void note(std::int64_t request, Time start, Time end,
              const std::vector<QuotaReading> &readings);

    /// The one that holds so many requests back longest comes first.
    std::vector<Quota> quotasFor(int jobs) const;
    bool isEmpty() const { return m_quotas.empty(); }

    /// How many more may follow the `sent`, for those quotas that take longer than `patience` to
    /// come back. Of each, only `share` of what was there at first is ever used.
    int allowance(std::int64_t sent, Time patience, double share) const;
    /// When the next may go, for the others. A tenth of each is left over.
    Time opensAt(std::int64_t sent, Time patience) const;

    /// When the quotas will have come back whose windows are only guessed, and may be short; or 0.
    Time awaitedRenewal(Time patience) const;

private:
    std::map<int, Quota> m_quotas; ///< By limit.
};

} // namespace qs
