#include "closed_loop.h"

#include "format.h"

#include <queue>
#include <set>

namespace qs {

namespace {

/// Users who each start a request when their last has ended.
class ClosedLoopReplay
{
public:
    ClosedLoopReplay(int users, Time origin)
        : m_free(std::greater<>(), std::vector<Time>(users, origin)), m_end(origin)
    {}

    Time start(Time length, Time turnaround = {})
    {
        const Time at = m_free.top();
        m_free.pop();
        m_end = std::max(m_end, at + length);
        m_free.push(std::min(at + length + turnaround, kMaxRunTime * 20));
        return at;
    }

    Time end() const { return m_end; }

private:
    std::priority_queue<Time, std::vector<Time>, std::greater<>> m_free;
    Time m_end;
};

std::vector<Time> sortedEndsOf(const Capture::Rows &rows)
{
    std::vector<Time> ends;
    for (const Capture::Row &row : rows)
        ends.push_back(row.end());
    std::ranges::sort(ends);
    return ends;
}

double meanLengthMs(const Capture::Rows &rows)
{
    double sum = 0;
    for (const Capture::Row &row : rows)
        sum += toMs(row.end() - row.start);
    return sum / static_cast<double>(rows.size());
}

int peakOf(const Capture::Rows &rows, Time (*startOf)(const Capture::Row &))
{
    std::vector<Time> starts(rows.size());
    std::ranges::transform(rows, starts.begin(), startOf);
    std::ranges::sort(starts);
    const std::vector<Time> ends = sortedEndsOf(rows);
    const Time brief = fromMs(std::min(2.0, meanLengthMs(rows) / 4));
    std::ptrdiff_t most = 1;
    std::ptrdiff_t started = 0;
    auto ended = ends.begin();
    for (const Time start : starts) {
        while (ended != ends.end() && *ended <= start + brief)
            ++ended;
        most = std::max(most, ++started - (ended - ends.begin()));
    }
    return static_cast<int>(most);
}

std::optional<ClosedLoop> loopOf(const Capture::Rows &rows, const std::vector<Time> &ends,
                                 std::size_t users)
{
    if (rows.size() < users + std::max<std::size_t>(3, users / 2))
        return std::nullopt;
    const double meanMs = meanLengthMs(rows);
    // Toward the end, users who have done their share may stop.
    const std::size_t last = rows.size() - (rows.size() - users) * 2 / 5;
    const auto handovers = static_cast<double>(last - users);
    double gapMs = 0;
    double distanceMs = 0;
    for (std::size_t index = users; index < last; ++index) {
        const double gap = toMs(rows[index].start - ends[index - users]);
        gapMs += gap / handovers;
        distanceMs += std::abs(gap) / handovers;
    }
    // Requests that come at a steady rate also start near the end of some other, but only by
    // chance, and they do not begin together.
    const bool beginTogether = toMs(rows[users - 1].start - rows.front().start) <= meanMs / 3;
    // A script takes some milliseconds over each answer, and more when several come at once.
    const double turnaroundMs = std::max(std::min(meanMs, 1.0), std::min(meanMs / 3, 15.0));
    const double nearMs = beginTogether ? std::max(meanMs * 0.15, turnaroundMs)
                                        : meanMs * 0.2 / static_cast<double>(users);
    if (distanceMs > nearMs)
        return std::nullopt;

    ClosedLoop loop{static_cast<int>(users), gapMs > meanMs / 100 ? fromMs(gapMs) : Time()};
    ClosedLoopReplay replay(loop.users, Time());
    for (const Capture::Row &row : rows)
        replay.start(row.end() - row.start, loop.turnaround);
    const double lengthMs = toMs(lengthOf(rows));
    loop.usersStayToTheEnd = std::abs(toMs(replay.end()) - lengthMs) < 0.045 * lengthMs;
    return loop;
}

using RowsByStamp = std::map<Time, std::vector<Capture::Row *>>;

// In a closed loop, the requests of each whole step of the clock add up to that step for each user.
// So do those of any steady traffic, so the tool must have said how many users it ran.
bool fitsLoopOfUsers(const RowsByStamp &byStamp, const Capture::Facts &facts, std::int64_t rows)
{
    if (facts.users < 1 || facts.users > rows)
        return false;
    if (byStamp.size() < 3)
        return true;
    const auto last = std::prev(byStamp.end());
    double busyMs = 0;
    for (auto stamp = std::next(byStamp.begin()); stamp != last; ++stamp) {
        for (const Capture::Row *row : stamp->second)
            busyMs += toMs(row->service);
    }
    const double load =
        busyMs / toMs(last->first - byStamp.begin()->first - facts.timestampResolution);
    return std::abs(load / facts.users - 1) < 0.1;
}

} // namespace

int concurrencyOf(const Capture::Rows &rows)
{
    return peakOf(rows, [](const Capture::Row &row) { return row.start; });
}

int mostInFlight(const Capture::Rows &rows)
{
    return peakOf(rows, [](const Capture::Row &row) { return row.start + row.blocked; });
}

Time lengthOf(const Capture::Rows &rows)
{
    return std::ranges::max(rows, {}, &Capture::Row::end).end() - rows.front().start;
}

// Requests that are refused at once are too brief for `concurrencyOf`, so the exact peak is tried
// too.
std::optional<ClosedLoop> findClosedLoop(const Capture::Rows &rows)
{
    const std::vector<Time> ends = sortedEndsOf(rows);
    const std::optional<ClosedLoop> loop = loopOf(rows, ends, concurrencyOf(rows));
    if (loop && loop->usersStayToTheEnd)
        return loop;
    std::size_t peak = 1;
    for (std::size_t index = 0; index < rows.size(); ++index)
        peak += index >= peak && rows[index].start < ends[index - peak] ? 1 : 0;
    const std::optional<ClosedLoop> atPeak = loopOf(rows, ends, peak);
    return !loop || (atPeak && atPeak->usersStayToTheEnd) ? atPeak : loop;
}

void addWaitsForConnections(Capture &capture)
{
    std::map<std::uint32_t, std::multiset<Time>> busyUntil; // By host.
    for (Capture::Row &row : capture.rows()) {
        std::multiset<Time> &ends = busyUntil[row.host];
        if (std::ssize(ends) >= capture.facts.connections)
            row.blocked = std::max(row.blocked, ends.extract(ends.begin()).value() - row.start);
        ends.insert(row.end());
    }
}

void estimateStartTimes(Capture &capture)
{
    const Capture::Facts &facts = capture.facts;
    const auto lead = [&](const Capture::Row &row) {
        return facts.timestampsAreEnds ? row.service : Time();
    };
    RowsByStamp byStamp;
    for (Capture::Row &row : capture.rows())
        byStamp[row.start + lead(row)].push_back(&row);
    // With a stamp for each request, there is nothing to tell apart.
    if (byStamp.size() * 3 > capture.rows().size() * 2 || capture.size() < 6)
        return;

    capture.facts.isLoopOfUsers = fitsLoopOfUsers(byStamp, facts, capture.size());
    const int users = facts.isLoopOfUsers ? facts.users : 0;
    ClosedLoopReplay loop(std::max(users, 1), byStamp.begin()->first);
    for (const auto &[stamp, rows] : byStamp) {
        for (std::ptrdiff_t rank = 0; rank < std::ssize(rows); ++rank) {
            Capture::Row &row = *rows[rank];
            row.start =
                users > 0 ? loop.start(row.service)
                          : stamp + facts.timestampResolution * rank / std::ssize(rows) - lead(row);
        }
    }
    const QString cause = Tr::tr("Timestamps have a resolution of only %1")
                              .arg(formatTime(facts.timestampResolution));
    capture.note(
        users > 0
            ? Tr::tr("%1, so start times are estimated from the durations, which fit a steady %2 "
                     "in flight.")
                  .arg(cause, formatCount(users))
            : Tr::tr(
                  "%1, so requests with the same timestamp are spread evenly over that interval.")
                  .arg(cause));
}

} // namespace qs
