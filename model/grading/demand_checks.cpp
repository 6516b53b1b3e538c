#include "demand_checks.h"

#include "format.h"

#include <QRegularExpression>

#include <map>
#include <numeric>
#include <set>

namespace qs {
namespace {

using Exchanges = std::vector<const Exchange *>;

/// By job, from 1. Each job's are in order of start.
std::vector<Exchanges> attemptsOfEachJob(const GradedTask &task, const Timeline &timeline)
{
    std::vector<Exchanges> attempts(task.jobs + 1);
    for (const Exchange &exchange : timeline.exchanges) {
        if (exchange.job != 0)
            attempts[exchange.job].push_back(&exchange);
    }
    return attempts;
}

Exchanges attemptsInOrder(const Timeline &timeline)
{
    Exchanges attempts;
    for (const Exchange &exchange : timeline.exchanges) {
        if (exchange.job != 0)
            attempts.push_back(&exchange);
    }
    return attempts;
}

QRegularExpressionMatch matchLine(const QRegularExpression &form, const PrintedLine &line)
{
    return form.match(QString::fromUtf8(line.text).simplified().toLower());
}

/// The waits before one retry, of all the jobs that made it.
struct Waits
{
    Waits(const std::vector<Exchanges> &jobs, int retry)
    {
        for (const Exchanges &attempts : jobs) {
            if (retry >= std::ssize(attempts) || !attempts[retry - 1]->wasAnswered())
                continue;
            each.push_back(attempts[retry]->start - attempts[retry - 1]->end);
            firstEnd = std::min(firstEnd, attempts[retry]->start);
        }
        std::ranges::sort(each);
    }

    /// With fewer, chance could fail a program whose waits are rightly random.
    bool areEnough() const { return each.size() >= 16; }
    Time mean() const { return std::reduce(each.begin(), each.end()) / std::ssize(each); }

    std::vector<Time> each;
    Time firstEnd = kNever;
};

} // namespace

Finding checkFewHeld(const GradedTask &task, const Timeline &timeline)
{
    static const QRegularExpression form(QStringLiteral(R"(^read /?(\d+)$)"));
    std::map<int, Time> readAt;
    for (const PrintedLine &line : timeline.lines) {
        if (const QRegularExpressionMatch match = matchLine(form, line); match.hasMatch())
            readAt.try_emplace(match.captured(1).toInt(), line.at);
    }
    std::map<Time, int> changes;
    for (const Exchange *attempt : attemptsInOrder(timeline)) {
        const auto read = readAt.find(attempt->job);
        if (read == readAt.end() || read->second > attempt->start) {
            return {false,
                    Tr::tr("job %1 was sent before \"read %1\" was printed").arg(attempt->job),
                    attempt->start};
        }
        --changes[attempt->end];
    }
    for (const auto &[job, at] : readAt)
        ++changes[at];
    int held = 0;
    for (const auto &[at, change] : changes) {
        held += change;
        if (held > task.mostHeld()) {
            return {false,
                    Tr::tr("%1 jobs were read and not yet answered at %2, but there is room for %3")
                        .arg(formatCount(held), formatTime(at), formatCount(task.mostHeld())),
                    at};
        }
    }
    return {true};
}

Finding checkRateKept(const GradedTask &task, const Timeline &timeline)
{
    const Exchanges attempts = attemptsInOrder(timeline);
    for (std::size_t last = task.rate.count; last < attempts.size(); ++last) {
        const Exchange &first = *attempts[last - task.rate.count];
        if (const Time span = attempts[last]->start - first.start; span < task.rate.per) {
            return {
                false,
                Tr::tr(
                    "%1 requests started within %2, from job %3 to job %4, but only %5 may in %6")
                    .arg(formatCount(task.rate.count + 1), formatTime(span),
                         QString::number(first.job), QString::number(attempts[last]->job),
                         formatCount(task.rate.count), formatTime(task.rate.per)),
                attempts[last]->start};
        }
    }
    return {true};
}

// Time counts only while a slot is free. Half as much again as the rate needs is allowed, which
// leaves room for a margin, and for an even pace as well as for bursts.
Finding checkRateUsed(const GradedTask &task, const Timeline &timeline)
{
    const Exchanges attempts = attemptsInOrder(timeline);
    std::vector<Time> freeSoFar;
    std::multiset<Time> ends;
    for (std::size_t next = 0; next < attempts.size(); ++next) {
        const Time start = attempts[next]->start;
        Time freeSince = next == 0 ? start : attempts[next - 1]->start;
        for (; std::ssize(ends) >= task.limit; ends.erase(ends.begin()))
            freeSince = std::max(freeSince, *ends.begin());
        ends.insert(attempts[next]->end);
        freeSoFar.push_back((next == 0 ? Time() : freeSoFar.back()) + start
                            - std::min(start, freeSince));

        const std::size_t starts = std::min<std::size_t>(next, task.rate.count);
        if (const Time free = freeSoFar.back() - freeSoFar[next - starts];
            free > task.rate.per * 3 / 2) {
            return {
                false,
                Tr::tr("up to job %1, a slot stood free for %2 in which only %3 started, but the "
                       "rate allows %4 in %5")
                    .arg(QString::number(attempts[next]->job), formatTime(free),
                         formatCount(static_cast<std::int64_t>(starts)),
                         formatCount(task.rate.count), formatTime(task.rate.per)),
                start};
        }
    }
    return {true};
}

Finding checkRetried(const GradedTask &task, const Timeline &timeline)
{
    const auto failure = [](const QString &detail, Time at) { return Finding{false, detail, at}; };
    for (const Exchanges &attempts : attemptsOfEachJob(task, timeline)) {
        for (int index = 0; index < std::ssize(attempts); ++index) {
            const Exchange &attempt = *attempts[index];
            const QString job = QString::number(attempt.job);
            if (index + 1 == std::ssize(attempts)) {
                if (attempt.wasAnswered() && !isSuccess(attempt.status) && index < task.retries)
                    return failure(
                        Tr::tr("job %1 failed and was given up after %2 of its %3 retries")
                            .arg(job, formatCount(index), formatCount(task.retries)),
                        attempt.end);
                continue;
            }
            const Time again = attempts[index + 1]->start;
            if (again < attempt.end)
                return failure(Tr::tr("job %1 was sent again before its answer had come").arg(job),
                               again);
            if (isSuccess(attempt.status))
                return failure(Tr::tr("job %1 was sent again after it had succeeded").arg(job),
                               again);
            if (index == task.retries)
                return failure(Tr::tr("job %1 was retried more than %2 times")
                                   .arg(job, formatCount(task.retries)),
                               again);
        }
    }
    return {true};
}

Finding checkBacksOff(const GradedTask &task, const Timeline &timeline)
{
    const std::vector<Exchanges> jobs = attemptsOfEachJob(task, timeline);
    const Waits first(jobs, 1);
    const Waits last(jobs, task.retries);
    constexpr Time kShortestWait = std::chrono::milliseconds(10);
    if (first.areEnough() && first.mean() < kShortestWait) {
        return {false,
                Tr::tr("the first retry came %1 after its failure, on average, which is next to no "
                       "wait. A sleep takes milliseconds in JavaScript, and seconds in Python")
                    .arg(formatTime(first.mean())),
                first.firstEnd};
    }
    if (first.areEnough() && first.mean() > std::chrono::minutes(1)) {
        return {false,
                Tr::tr("the first retry came only after %1, on average. A sleep takes seconds in "
                       "Python, and milliseconds in JavaScript")
                    .arg(formatTime(first.mean())),
                first.firstEnd};
    }
    if (last.areEnough() && last.mean() < first.mean() * 3 / 2) {
        return {false,
                Tr::tr("the waits hardly grow: on average %1 before the first retry, and %2 before "
                       "the last")
                    .arg(formatTime(first.mean()), formatTime(last.mean())),
                last.firstEnd};
    }
    return {true};
}

Finding checkJittered(const GradedTask &task, const Timeline &timeline)
{
    const Waits waits(attemptsOfEachJob(task, timeline), 1);
    constexpr std::size_t kMinValues = 5;
    constexpr int kPartsOfMean = 20;
    if (!waits.areEnough()
        || (waits.each.back() - waits.each.front() > waits.mean() / kPartsOfMean
            && std::set(waits.each.begin(), waits.each.end()).size() >= kMinValues))
        return {true};
    return {false,
            Tr::tr("%1 jobs waited much the same time, about %2, so those that fail together come "
                   "back together")
                .arg(formatCount(std::ssize(waits.each)), formatTime(waits.mean())),
            waits.firstEnd};
}

Finding checkPoolKept(const GradedTask &task, const Timeline &timeline)
{
    static const QRegularExpression opening(QStringLiteral(R"(^open (\d+)$)"));
    static const QRegularExpression use(QStringLiteral(R"(^use (\d+) for /?(\d+)$)"));
    const auto failure = [](const QString &detail, Time at) { return Finding{false, detail, at}; };
    int opened = 0;
    std::map<int, const Exchange *> lastUser; // By connection.
    std::map<int, int> connectionOf;          // By job.
    for (const PrintedLine &line : timeline.lines) {
        if (const QRegularExpressionMatch open = matchLine(opening, line); open.hasMatch()) {
            lastUser.try_emplace(open.captured(1).toInt());
            if (++opened > task.limit)
                return failure(
                    Tr::tr("%1 connections were opened by %2, but %3 would do")
                        .arg(formatCount(opened), formatTime(line.at), formatCount(task.limit)),
                    line.at);
        } else if (const QRegularExpressionMatch used = matchLine(use, line);
                   used.hasMatch() && lastUser.contains(used.captured(1).toInt())) {
            connectionOf[used.captured(2).toInt()] = used.captured(1).toInt();
        }
    }
    for (const Exchange *attempt : attemptsInOrder(timeline)) {
        const auto connection = connectionOf.find(attempt->job);
        if (connection == connectionOf.end())
            return failure(
                Tr::tr(
                    "job %1 was sent with no line \"use C for %1\" that names an opened connection")
                    .arg(attempt->job),
                attempt->start);
        const Exchange *before = std::exchange(lastUser[connection->second], attempt);
        if (before != nullptr && before->end > attempt->start)
            return failure(Tr::tr("job %1 used connection %2 while job %3 still had it")
                               .arg(attempt->job)
                               .arg(connection->second)
                               .arg(before->job),
                           attempt->start);
    }
    return {true};
}

} // namespace qs
