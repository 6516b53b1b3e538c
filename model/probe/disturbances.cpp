#include "disturbances.h"

#include "format.h"

namespace qs {

namespace {

using namespace std::chrono_literals;

/// Of the requests that succeeded and pass the test; 0 if there are none.
template <typename Test>
double medianMs(std::span<const SentRequest> requests, Test test)
{
    std::vector<double> times;
    for (const SentRequest &request : requests) {
        if (isSuccess(request.status) && test(request))
            times.push_back(request.ms());
    }
    std::ranges::sort(times);
    return times.empty() ? 0 : times[(times.size() - 1) / 2];
}

} // namespace

std::vector<Pause> findPauses(const ProbeLog &log)
{
    std::vector<SentRequest> served;
    std::ranges::copy_if(log.requests, std::back_inserter(served), [](const SentRequest &request) {
        return isSuccess(request.status) && request.isTimed;
    });
    const Time least =
        std::max<Time>(250ms, fromMs(8 * medianMs(served, [](const auto &) { return true; })));
    std::vector<Time> ends;
    for (const SentRequest &request : log.requests) {
        if (isSuccess(request.status))
            ends.push_back(request.end);
    }
    std::ranges::sort(ends);
    std::vector<Pause> pauses;
    for (const SentRequest &request : served) {
        const auto next = std::ranges::upper_bound(ends, request.start + least / 2);
        const Pause silence{next == ends.begin() ? request.start
                                                 : std::max(request.start, *(next - 1)),
                            next == ends.end() ? request.end : *next};
        if (silence.length() >= least && silence.to <= request.end
            && (pauses.empty() || pauses.back().to <= silence.from))
            pauses.push_back(silence);
    }
    // If others take as long while the server goes on answering, these were just slow requests.
    Time slowest{};
    for (const SentRequest &request : served) {
        if (std::ranges::none_of(pauses,
                                 [&](const Pause &pause) { return pause.overlaps(request); }))
            slowest = std::max(slowest, request.end - request.start);
    }
    std::erase_if(pauses, [&](const Pause &pause) { return pause.length() < 2 * slowest; });
    return pauses;
}

std::optional<std::size_t> findShutOut(const ProbeLog &log)
{
    const std::vector<SentRequest> &requests = log.requests;
    const auto isServed = [](const SentRequest &request) { return isSuccess(request.status); };
    const Time lastServed = std::find_if(requests.rbegin(), requests.rend(), isServed)->start;
    // Those that were on their way together may have been accepted in any order.
    const auto first = std::ranges::find_if(requests, [&](const SentRequest &request) {
        return request.hasFailed() && request.end + 20ms > lastServed;
    });
    if (first == requests.end())
        return std::nullopt;
    const std::span before(requests.begin(), first);
    const std::span after(first, requests.end());
    const auto longestWaitIn = [](std::span<const SentRequest> some) {
        return some.empty() ? Time()
                            : std::ranges::max(some, {}, &SentRequest::retryAfter)
                                  .retryAfter.value_or(Time());
    };
    const auto failures = std::ranges::count_if(after, &SentRequest::hasFailed);
    const bool hasLasted = failures >= kFailuresOfShutOut && after.back().start - first->start > 1s;
    const bool isFirstTime =
        std::ranges::count(before, after.back().status, &SentRequest::status) * 10 < failures;
    if (log.rejectsEverything() || longestWaitIn(after) > 3 * longestWaitIn(before)
        || (hasLasted && isFirstTime))
        return first - requests.begin();
    return std::nullopt;
}

Time timeToConnect(const ProbeLog &log)
{
    const std::span<const SentRequest> requests = log.requests;
    std::vector<double> extras;
    // The neighbours of a request met about the same load.
    for (std::size_t index = 1; index < requests.size() && extras.size() < 8; ++index) {
        const double warmMs = medianMs(
            requests.subspan(index).first(std::min<std::size_t>(20, requests.size() - index)),
            std::not_fn(&SentRequest::openedConnection));
        if (requests[index].openedConnection && isSuccess(requests[index].status) && warmMs > 0)
            extras.push_back(requests[index].ms() - warmMs);
    }
    std::ranges::sort(extras);
    return extras.empty() ? Time() : fromMs(std::max(0.0, extras[extras.size() / 4]));
}

std::optional<QString> doubtAboutCache(const ProbeLog &log, bool requestsVary)
{
    const QString remedy =
        requestsVary ? QString() : Tr::tr(" Put {n} in the URL, so that each request is new.");
    const auto hits = std::ranges::count(log.requests, true, &SentRequest::cameFromCache);
    if (hits * 20 > std::ssize(log.requests)) {
        return Tr::tr("%1 of %2 answers came from a cache, so the probe measured that, and not the "
                      "server behind it.")
                   .arg(formatCount(hits), formatCount(std::ssize(log.requests)))
               + remedy;
    }
    const double usualMs =
        medianMs(log.requests, [](const SentRequest &request) { return request.isTimed; });
    const double firstMs = log.requests.front().ms() - toMs(timeToConnect(log));
    if (requestsVary || firstMs < 10 * usualMs + 40)
        return std::nullopt;
    return Tr::tr("The first request took %1 and its repeats about %2, so a cache may have "
                  "answered them.")
               .arg(formatTime(fromMs(firstMs)), formatTime(fromMs(usualMs)))
           + remedy;
}

} // namespace qs
