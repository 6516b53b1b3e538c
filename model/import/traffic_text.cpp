#include "traffic_text.h"

#include "closed_loop.h"
#include "format.h"

namespace qs {

namespace {

struct Second
{
    double requests = 0; ///< That ended in it.
    double sumMs = 0;

    double meanMs() const { return sumMs / requests; }
};

std::vector<Second> secondsOf(const Capture::Rows &rows)
{
    std::map<std::chrono::seconds, Second> byEnd;
    for (const Capture::Row &row : rows) {
        if (row.failed)
            continue;
        Second &second = byEnd[std::chrono::floor<std::chrono::seconds>(row.end())];
        second = {second.requests + 1, second.sumMs + toMs(row.service)};
    }
    std::vector<Second> seconds;
    seconds.reserve(byEnd.size());
    for (const auto &[end, second] : byEnd)
        seconds.push_back(second);
    return seconds;
}

double medianRequests(std::vector<Second> seconds)
{
    std::ranges::sort(seconds, {}, &Second::requests);
    return seconds[seconds.size() / 2].requests;
}

} // namespace

QString describeTraffic(const Capture &capture)
{
    const Capture::Rows &rows = capture.rows();
    const double seconds = std::max(toSeconds(lengthOf(rows)), 1e-6);
    double busySeconds = 0;
    for (const Capture::Row &row : rows)
        busySeconds += toSeconds(row.service);
    const QString peak = formatCount(mostInFlight(rows));
    return Tr::tr(
               "The traffic was %1 requests a second: %2 at once on average, and %3 at the peak.")
        .arg(formatNumber(static_cast<double>(rows.size()) / seconds,
                          seconds > static_cast<double>(rows.size()) ? 3 : 1),
             formatNumber(busySeconds / seconds, busySeconds < seconds ? 2 : 1),
             capture.hasGuessedStarts() ? Tr::tr("roughly %1").arg(peak) : peak);
}

QString describeSlowSeconds(const Capture &capture)
{
    constexpr std::size_t kLeastSeconds = 2;
    constexpr double kLeastRequests = 10;
    std::vector<Second> seconds = secondsOf(capture.rows());
    std::erase_if(seconds, [](const Second &second) { return second.requests < kLeastRequests; });
    if (seconds.empty())
        return {};
    std::ranges::sort(seconds, {}, &Second::meanMs);
    const double usualMs = seconds[seconds.size() / 10].meanMs();
    const auto slow = std::ranges::upper_bound(seconds, 2 * usualMs, {}, &Second::meanMs);
    const std::vector<Second> slowOnes(slow, seconds.end());
    if (slowOnes.size() < kLeastSeconds
        || medianRequests(slowOnes) <= medianRequests({seconds.begin(), slow}))
        return {};
    return Tr::tr("Replies took over twice their usual %1 in the seconds in which about %2 "
                  "requests ended, so the knee is likely there.")
        .arg(formatTime(fromMs(usualMs)), formatNumber(medianRequests(slowOnes), 0));
}

} // namespace qs
