#include "probed_limits.h"

#include "explain.h"
#include "format.h"

namespace qs {

namespace {

using namespace std::chrono_literals;

QString adviceOnBreakdown(Status status)
{
    if (code(status) == 401 || code(status) == 402)
        return Tr::tr("Renew the credentials or the credit, and probe again.");
    return rejectsItsContent(status)
               ? Tr::tr("If they were duplicates, put {n} in the request, or give more records.")
               : Tr::tr(
                   "The load may have brought the server down, so the advice keeps to half of it.");
}

/// A wait is either what is left of the window, or all of it.
Time windowOfWait(Time wait, Time askedAt)
{
    return wait > askedAt && wait == commonWindowFrom(wait) ? wait
                                                            : commonWindowFrom(askedAt + wait - 2s);
}

} // namespace

QString statusInWords(Status status)
{
    return isHttp(status) ? QString::number(code(status)) : explainStatus(status);
}

void explainShutOut(const ProbeLog &log, std::size_t first, ProbedServer &server)
{
    RefusalRule &refusals = server.fit.refusals;
    const std::span<const SentRequest> requests = log.requests;
    const Status last =
        std::find_if(requests.rbegin(), requests.rend(), std::mem_fn(&SentRequest::hasFailed))
            ->status;
    const SentRequest &refused =
        *std::ranges::find(requests.subspan(first), last, &SentRequest::status);
    const auto inFlight = std::ranges::count_if(
        requests.first(first), [&](const SentRequest &other) { return other.end > refused.start; });
    const auto served = std::ranges::count_if(requests, isSuccess, &SentRequest::status);
    const std::optional<Time> wait = log.retryAfter();
    server.acceptsNoMore = true;
    if (!wait && refused.status != Status::TooManyRequests && code(refused.status) != 403) {
        server.isSound = false;
        server.breakdown = Tr::tr("After %1 had succeeded, every request failed (%2). %3")
                               .arg(formatCount(served), statusInWords(refused.status),
                                    adviceOnBreakdown(refused.status));
        if (!rejectsItsContent(refused.status))
            server.bounds.mostAtOnce = std::max(1, static_cast<int>(inFlight) / 2);
        return;
    }
    refusals.statuses[refused.status] = 0;
    const auto isUsedUp = [](const Quota &quota) {
        return quota.remaining == 0 && quota.window() > 10s;
    };
    if (std::ranges::any_of(log.quotas.quotasFor(1), isUsedUp))
        return;
    server.isSound = false;
    if (inFlight >= server.bounds.mostAtOnce && refused.status != Status::TooManyRequests) {
        refusals.maxInFlight = static_cast<int>(inFlight);
        server.doubts << Tr::tr("There were too few refusals to be sure what causes them.");
        return;
    }
    const Time window = wait ? windowOfWait(*wait, refused.end)
                             : commonWindowFrom(std::max<Time>(1min, requests.back().end));
    if (refusals.rate.isOn())
        server.doubts << Tr::tr("It also limits requests to about %1 a second, which the "
                                "scenario leaves out.")
                             .arg(formatNumber(refusals.rate.count / toSeconds(refusals.rate.per),
                                               1));
    refusals.rate = {static_cast<int>(served), window, RateAlgorithm::Fixed};
    server.doubts
        << Tr::tr("After %1 requests, the server refused everything (%2) for longer than the "
                  "probe could wait. That is taken as its quota for %3, but the quota "
                  "may be larger, or last longer.")
               .arg(formatCount(served), statusInWords(refused.status), formatTime(window));
}

void doubtPenalty(const ProbeLog &log, ProbedServer &server)
{
    const RateSettings &rate = server.fit.refusals.rate;
    const Time wait = log.retryAfter().value_or(Time());
    if (!rate.isOn() || !log.quotas.isEmpty() || wait < 5s
        || rate.algorithm == RateAlgorithm::Bucket)
        return;
    server.doubts
        << Tr::tr("The window of %1 rests on the server's asking for a wait of %2. If that is a "
                  "penalty, the real window is shorter, and a steady pace may be much quicker.")
               .arg(formatTime(rate.per), formatTime(wait));
}

void takePublishedQuota(const ProbeLog &log, ProbedServer &server)
{
    RefusalRule &refusals = server.fit.refusals;
    const auto jobs = static_cast<int>(server.scenario.jobCount());
    const std::vector<Quota> quotas = log.quotas.quotasFor(jobs);
    if (quotas.empty())
        return;
    const auto perSecond = [](const RateSettings &rate) {
        return rate.count / toSeconds(rate.per);
    };
    const auto named = [](const Quota &quota) {
        return Tr::tr("%1 requests per %2")
            .arg(formatCount(quota.limit), formatTime(quota.window()));
    };
    const Quota &quota = quotas.front();
    const bool isFoundStricter =
        refusals.rate.isOn()
        && (perSecond(refusals.rate) < 0.9 * perSecond(quota.rate()) || jobs <= quota.limit);
    refusals.isRatePublished = !isFoundStricter;
    if (!isFoundStricter)
        refusals.rate = quota.rate();
    if (std::ranges::count(log.requests, Status::TooManyRequests, &SentRequest::status) > 0)
        refusals.statuses.emplace(Status::TooManyRequests, 0);
    for (const Quota &other : std::span(quotas).subspan(isFoundStricter ? 0 : 1)) {
        if (jobs > other.limit)
            server.doubts
                << Tr::tr("The server also states a quota of %1, which the scenario leaves out.")
                       .arg(named(other));
    }
    // Those who state a quota in X-RateLimit headers refuse with 429 or, as GitHub does, 403.
    if (!quota.statedWindow && refusals.statuses.empty())
        server.bounds.retriedStatus = 403;
}

} // namespace qs
