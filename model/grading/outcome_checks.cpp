#include "outcome_checks.h"

#include "format.h"
#include "names.h"

#include <algorithm>

namespace qs {
namespace {

bool metOutage(const GradedTask &task, const Exchange &attempt)
{
    const Scenario &scene = task.scene.value();
    return attempt.status == Status::Unavailable
           && scene.serverAt(attempt.start + scene.network.rtt / 2).down;
}

template <typename Predicate>
std::vector<const Exchange *> attemptsWhere(const Timeline &timeline, Predicate predicate)
{
    std::vector<const Exchange *> found;
    for (const Exchange &attempt : timeline.exchanges) {
        if (attempt.job != 0 && predicate(attempt))
            found.push_back(&attempt);
    }
    return found;
}

QString describeLastAttempt(const GradedTask &task, const Exchange &last, std::int64_t attempts)
{
    const QString given = Tr::tr("job %1 was given up after %2")
                              .arg(QString::number(last.job),
                                   plural(attempts, Tr::tr("1 attempt"), Tr::tr("%1 attempts")));
    if (last.status == Status::Timeout || last.status == Status::Cancelled) {
        return Tr::tr("%1, when it had waited %2 for an answer. Retry after a timeout too, and "
                      "allow more time than the slowest real answer takes")
            .arg(given, formatTime(last.end - last.start));
    }
    if (metOutage(task, last) && attempts > 1) {
        return Tr::tr("%1, while the server was down. Retry for longer than the outage lasts, with "
                      "waits that grow")
            .arg(given);
    }
    return (attempts == 1 ? Tr::tr("%1, which ended with %2. Retry a request that fails")
                          : Tr::tr("%1, of which the last ended with %2. Allow more retries"))
        .arg(given, statusName(last.status));
}

} // namespace

int allowedRefusals(const GradedTask &task)
{
    return task.jobs / 10;
}

Finding checkNoneLeftHanging(const GradedTask &task, const Timeline &timeline)
{
    const auto open = std::ranges::find_if(timeline.exchanges, [](const Exchange &attempt) {
        return attempt.job != 0 && attempt.end == kNever;
    });
    if (timeline.ending != Ending::Hung || open == timeline.exchanges.end())
        return {true};
    // A run that is stopped in the middle of its work has requests open too.
    if (timeline.end >= task.scene.value().stop && timeline.end - open->start < task.deadline)
        return {true};
    return {false,
            Tr::tr("each request needs a timeout that aborts it. Job %1 was sent at %2 and never "
                   "answered, so the program waited for ever")
                .arg(QString::number(open->job), formatTime(open->start)),
            timeline.end};
}

Finding checkFewOverCapacity(const GradedTask &task, const Timeline &timeline)
{
    const auto refused = attemptsWhere(timeline, [&](const Exchange &attempt) {
        return attempt.status == Status::Unavailable && !metOutage(task, attempt);
    });
    if (std::ssize(refused) <= allowedRefusals(task))
        return {true};
    const Exchange &first = *refused.front();
    const auto abandoned = attemptsWhere(timeline, [](const Exchange &attempt) {
        return attempt.status == Status::Timeout || attempt.status == Status::Cancelled;
    });
    if (std::ssize(abandoned) > allowedRefusals(task)) {
        return {false,
                Tr::tr("%1 requests got 503 because the server was full, and %2 were given up "
                       "after about %3. The server goes on working on those. Allow more time than "
                       "the slowest real answer takes")
                    .arg(formatCount(std::ssize(refused)), formatCount(std::ssize(abandoned)),
                         formatTime(abandoned.front()->end - abandoned.front()->start)),
                first.end};
    }
    const auto open = attemptsWhere(timeline, [&](const Exchange &attempt) {
        return attempt.start <= first.start && attempt.end > first.start;
    });
    return {false,
            Tr::tr("%1 requests got 503 because the server was full, first job %2, with %3 in "
                   "flight. Keep a limit on how many are in flight, low enough for this server")
                .arg(formatCount(std::ssize(refused)), QString::number(first.job),
                     formatCount(std::ssize(open))),
            first.end};
}

Finding checkFewOverRate(const GradedTask &task, const Timeline &timeline)
{
    const auto refused = attemptsWhere(timeline, [](const Exchange &attempt) {
        return attempt.status == Status::TooManyRequests;
    });
    if (std::ssize(refused) <= allowedRefusals(task))
        return {true};
    return {false,
            Tr::tr("%1 requests got 429 because they started too often, first job %2. Keep to a "
                   "rate that is low enough for this server, and count the retries too")
                .arg(formatCount(std::ssize(refused)), QString::number(refused.front()->job)),
            refused.front()->end};
}

Finding checkFewAttempts(const GradedTask &task, const Timeline &timeline)
{
    std::vector<int> attemptsOf(task.jobs + 1);
    for (const Exchange &attempt : timeline.exchanges) {
        if (attempt.job != 0 && ++attemptsOf[attempt.job] > kMaxAttemptsOfOutcome) {
            return {false,
                    Tr::tr("job %1 was sent for the %2th time at %3. Back off: wait twice as long "
                           "before each further retry, so that a few retries outlast an outage")
                        .arg(QString::number(attempt.job), formatCount(attemptsOf[attempt.job]),
                             formatTime(attempt.start)),
                    attempt.start};
        }
    }
    return {true};
}

Finding checkAllSucceed(const GradedTask &task, const Timeline &timeline)
{
    std::vector<std::vector<const Exchange *>> attemptsOf(task.jobs + 1);
    for (const Exchange &attempt : timeline.exchanges)
        attemptsOf[attempt.job].push_back(&attempt);
    std::vector<int> unsent;
    for (int job = 1; job <= task.jobs; ++job) {
        const std::vector<const Exchange *> &attempts = attemptsOf[job];
        const auto success = std::ranges::find_if(attempts, isSuccess, &Exchange::status);
        if (attempts.empty()) {
            unsent.push_back(job);
        } else if (success == attempts.end() && timeline.ending == Ending::Exited) {
            return {false, describeLastAttempt(task, *attempts.back(), std::ssize(attempts)),
                    attempts.back()->end};
        } else if (success != attempts.end() && attempts.back()->start >= (*success)->end
                   && *success != attempts.back()) {
            return {false, Tr::tr("job %1 was sent again after it had succeeded").arg(job),
                    attempts.back()->start};
        }
    }
    if (timeline.ending != Ending::Exited)
        return {.passed = true, .wasTested = false};
    if (!unsent.empty())
        return {false, Tr::tr("it never sent %1").arg(listJobs(unsent)), timeline.end};
    return {true};
}

Finding checkInTime(const GradedTask &task, const Timeline &timeline)
{
    const auto late = attemptsWhere(timeline, [&](const Exchange &attempt) {
        return attempt.end != kNever && attempt.end > task.deadline;
    });
    if (late.empty())
        return {.passed = true, .wasTested = timeline.ending == Ending::Exited};
    const Time end = std::ranges::max(late, {}, &Exchange::end)->end;
    return {false,
            Tr::tr("its requests went on until %1. See where the time goes: a limit or a rate that "
                   "is too low, or a timeout or a backoff that is too long")
                .arg(formatTime(end)),
            task.deadline};
}

} // namespace qs
