#include "client_review.h"

#include "format.h"
#include "retry_findings.h"

#include <span>

namespace qs {
namespace {

using AlikeJobs = ClientReview::AlikeJobs;

std::vector<const JobRow *> rowsInOrderOfStart(const Ledger &ledger, const AlikeJobs &alike)
{
    std::vector<const JobRow *> rows;
    rows.reserve(alike.jobs.size());
    for (const JobId job : alike.jobs)
        rows.push_back(&ledger.jobs()[indexOf(job)]);
    std::ranges::sort(rows);
    return rows;
}

bool overlap(const std::vector<const JobRow *> &rows)
{
    return std::adjacent_find(
               rows.begin(), rows.end(),
               [](const JobRow *one, const JobRow *next) { return next->start < one->end; })
           != rows.end();
}

/// So many alike are a client's routine, such as polling.
bool isRoutine(const AlikeJobs &alike)
{
    return alike.jobs.size() > 3;
}

/// When attempts failed in a way that a retry can mend, in order.
std::vector<Time> timesOfFailures(const Ledger &ledger)
{
    std::vector<Time> times;
    for (const AttemptRow &attempt : ledger.attempts()) {
        if (isRetried(attempt.status) || attempt.status == Status::Cancelled)
            times.push_back(attempt.end);
    }
    std::ranges::sort(times);
    return times;
}

// To read again is harmless, and to write again and again is a routine. Either counts only as part
// of starting many jobs over after a failure, of which each round shows one.
std::optional<ClientFinding> findResentSuccesses(const Ledger &ledger,
                                                 const std::map<JobId, AlikeJobs> &allAlike)
{
    const std::vector<Time> failures = timesOfFailures(ledger);
    const auto hasFailure = [&](Time from, Time to) {
        const auto next = std::ranges::lower_bound(failures, from);
        return next != failures.end() && *next <= to;
    };
    std::vector<const JobRow *> resent;
    std::vector<const JobRow *> startedOver;
    std::int64_t groupsStartedOver = 0;
    for (const auto &[original, alike] : allAlike) {
        const std::vector<const JobRow *> rows = rowsInOrderOfStart(ledger, alike);
        std::vector<const JobRow *> repeats;
        bool followFailures = true;
        for (std::size_t next = 1; next < rows.size(); ++next) {
            if (isSuccess(rows[next - 1]->status) && rows[next - 1]->end <= rows[next]->start)
                repeats.push_back(rows[next]);
            followFailures &=
                hasFailure(next > 1 ? rows[next - 2]->end : Time(), rows[next]->start);
        }
        if (repeats.empty() || overlap(rows))
            continue;
        if (!alike.onlyReads && !isRoutine(alike)) {
            resent.insert(resent.end(), repeats.begin(), repeats.end());
        } else if (followFailures) {
            startedOver.insert(startedOver.end(), repeats.begin(), repeats.end());
            ++groupsStartedOver;
        }
    }
    if (groupsStartedOver >= 3 && 2 * groupsStartedOver > std::ssize(allAlike))
        resent.insert(resent.end(), startedOver.begin(), startedOver.end());
    if (resent.empty())
        return std::nullopt;
    const JobRow *first = std::ranges::min(resent);
    const JobId job = jobAt(first - ledger.jobs().data());
    return ClientFinding{
        ClientFinding::Kind::SentAgainAfterSuccess, first->start, job,
        Tr::tr("It sent again what had succeeded, %1: job %2 has the method, URL and body of one "
               "that the server had confirmed.")
            .arg(plural(std::ssize(resent), Tr::tr("once"), Tr::tr("%1 times")),
                 QString::number(number(job)))};
}

/// Jobs that were open without a break: from one start, until all have ended.
struct Wave
{
    std::span<const JobRow> jobs;
    Time end{};

    Time length() const { return end - jobs.front().start; }
    bool startsTogether() const { return jobs.back().start - jobs.front().start <= length() / 4; }
};

std::vector<Wave> wavesOf(std::span<const JobRow> jobs)
{
    std::vector<Wave> waves;
    for (const JobRow &job : jobs) {
        if (waves.empty() || job.start >= waves.back().end) {
            waves.push_back({{&job, 1}, job.end});
        } else {
            Wave &wave = waves.back();
            wave = {{wave.jobs.data(), wave.jobs.size() + 1}, std::max(wave.end, job.end)};
        }
    }
    return waves;
}

/// How long a client that paces itself has nothing to do, time and again. 0 for any other.
Time usualPause(const std::vector<Wave> &waves)
{
    std::vector<Time> pauses;
    for (std::size_t next = 1; next < waves.size(); ++next)
        pauses.push_back(waves[next].jobs.front().start - waves[next - 1].end);
    std::ranges::sort(pauses, std::greater());
    return pauses.size() < 2 ? Time() : pauses[1];
}

// Only batches show that a slot was free and a job was ready: the next begins as soon as the
// slowest job of the last has ended. A client that keeps to a rate goes by the clock instead.
std::optional<ClientFinding> findIdleSlots(const Ledger &ledger, const std::vector<Wave> &waves)
{
    using namespace std::chrono_literals;
    std::map<std::size_t, std::vector<const Wave *>> batchesBySize;
    for (std::size_t next = 1; next < waves.size(); ++next) {
        const Wave &wave = waves[next - 1];
        const std::size_t size = wave.jobs.size();
        const Time pause = waves[next].jobs.front().start - wave.end;
        if (size > 1 && wave.end != kNever && wave.startsTogether()
            && pause <= std::max<Time>(50ms, wave.length() / 10)
            && (waves[next].jobs.size() == size || next + 1 == waves.size()))
            batchesBySize[size].push_back(&wave);
    }
    for (const auto &[size, batches] : batchesBySize) {
        Time idle{};
        Time all{};
        for (const Wave *batch : batches) {
            for (const JobRow &job : batch->jobs) {
                idle += batch->end - job.end;
                all += batch->length();
            }
        }
        const std::size_t jobs = size * batches.size();
        if (batches.size() < 2 || 2 * (jobs + size) < ledger.jobs().size() || 5 * idle < all
            || idle / jobs < 20ms)
            continue;
        // The moment when only the slowest job of the first batch is left.
        std::array<JobRow, 2> last;
        const std::span<const JobRow> first = batches.front()->jobs;
        std::partial_sort_copy(
            first.begin(), first.end(), last.begin(), last.end(),
            [](const JobRow &one, const JobRow &other) { return one.end > other.end; });
        const JobRow &slowest = *std::ranges::max_element(first, {}, &JobRow::end);
        return ClientFinding{
            ClientFinding::Kind::IdleSlots, last[1].end, jobAt(&slowest - ledger.jobs().data()),
            Tr::tr("It left slots idle for %1% of the time: it sent batches of %2, and each waited "
                   "for the slowest job of the one before.")
                .arg(QString::number(100 * idle / all), QString::number(size))};
    }
    return std::nullopt;
}

} // namespace

const char *ClientFinding::kindName() const
{
    constexpr std::array kNames{"ignored_retry_after", "no_backoff", "retries_in_lockstep",
                                "sent_again_after_success", "idle_slots"};
    return kNames.at(static_cast<std::size_t>(kind));
}

void ClientReview::record(const Event &event)
{
    m_ledger.record(event);
    event.visit(
        [&](const JobsAdded &added) { m_isRepeat.resize(added.jobsInAll); },
        [&](const RetryAfterGiven &given) {
            m_retryAfter[m_ledger.jobs()[indexOf(given.job)].lastAttempt] = given.wait;
        },
        [&](const JobRepeated &repeat) {
            if (m_isRepeat[indexOf(repeat.job)])
                return;
            m_isRepeat[indexOf(repeat.job)] = true;
            m_alike.try_emplace(repeat.original, AlikeJobs{{repeat.original}, repeat.onlyReads})
                .first->second.jobs.push_back(repeat.job);
        });
}

// Among jobs that are alike, what is taken for a retry may be the next job. That one should heed
// Retry-After too, unless another worker sends it; but it owes no backoff.
std::vector<ClientFinding> ClientReview::findings() const
{
    std::vector<bool> mayBeOfOtherWorker(m_ledger.jobs().size());
    std::vector<bool> mayBeNextJob(m_ledger.jobs().size());
    for (const auto &[original, alike] : m_alike) {
        const bool overlaps = overlap(rowsInOrderOfStart(m_ledger, alike));
        for (const JobId job : alike.jobs) {
            mayBeOfOtherWorker[indexOf(job)] = overlaps;
            mayBeNextJob[indexOf(job)] = isRoutine(alike);
        }
    }
    std::vector<SeenRetry> retries;
    for (const AttemptRow &attempt : m_ledger.attempts()) {
        const AttemptRow &before = m_ledger.attempts()[attempt.previous];
        const auto asked = m_retryAfter.find(attempt.previous);
        const bool wasAsked = asked != m_retryAfter.end();
        if (attempt.id.attempt > 1 && (isRetried(before.status) || wasAsked)
            && !mayBeOfOtherWorker[indexOf(attempt.id.job)]) {
            retries.push_back({attempt.id.job, attempt.id.attempt - 1, before.status, before.end,
                               attempt.start,
                               wasAsked ? std::optional(asked->second) : std::nullopt});
        }
    }

    std::vector<ClientFinding> findings;
    const auto add = [&](const std::optional<ClientFinding> &finding) {
        if (finding)
            findings.push_back(*finding);
    };
    add(findEarlyRetries(retries));
    std::erase_if(retries,
                  [&](const SeenRetry &retry) { return mayBeNextJob[indexOf(retry.job)]; });
    add(findLackOfBackoff(retries));
    // A rate limit lets retries go together, whatever their jitter.
    const std::vector<Wave> waves = wavesOf(m_ledger.jobs());
    std::erase_if(retries, [pause = usualPause(waves)](const SeenRetry &retry) {
        return retry.wait() <= 2 * pause;
    });
    add(findLockstep(retries));
    add(findResentSuccesses(m_ledger, m_alike));
    add(findIdleSlots(m_ledger, waves));
    return findings;
}

QStringList ClientReview::doubts() const
{
    std::int64_t retries = 0;
    for (const auto &[original, alike] : m_alike) {
        if (!isRoutine(alike) && !overlap(rowsInOrderOfStart(m_ledger, alike)))
            continue;
        for (const JobId job : alike.jobs)
            retries += m_ledger.jobs()[indexOf(job)].attempts - 1;
    }
    if (retries == 0)
        return {};
    return {Tr::tr("Many jobs send the very same request, so a retry cannot be told from the next "
                   "job. Up to %1 more may have failed than are counted.")
                .arg(formatCount(retries))};
}

} // namespace qs
