#include "schedules.h"

#include "draw.h"
#include "finding.h"
#include "format.h"
#include "tr.h"

namespace qs {

namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

bool failsAnswer(const PlannedAnswer &answer)
{
    return !isSuccess(answer.status);
}

int failuresOf(const PlannedAnswer &answer)
{
    return failsAnswer(answer) ? answer.failures : 0;
}

template <typename Value, std::size_t Size>
Value pickBy(const Draw &draw, const std::array<Value, Size> &values)
{
    return values.at(static_cast<std::size_t>(draw.uniform(0, Size)));
}

Time delayInStyle(int style, const Draw &draw, const Draw &other)
{
    const Time onGrid = pickBy(draw, std::array{1, 1, 2, 2, 3, 4}) * milliseconds(1500);
    switch (style) {
    case 0:
        return seconds(2);
    case 1:
        return onGrid;
    case 2:
        return onGrid + milliseconds(pickBy(other, std::array{0, 0, 1, 3, 10, 30, 90}));
    case 3:
        return pickBy(draw, std::array<Time, 4>{milliseconds(1), milliseconds(20), milliseconds(20),
                                                seconds(4)});
    default:
        return milliseconds(1 + static_cast<int>(draw.uniform(0, 5000)));
    }
}

} // namespace

Schedule scheduleNumber(int number, const GradedTask &task)
{
    constexpr int kStyles = 5;
    constexpr std::array kErrorRates{0.0, 0.2, 0.5, 0.2, 0.8, 0.1, 1.0};
    const double errorRate = kErrorRates.at(number % kErrorRates.size());
    Schedule schedule;
    for (int job = 0; job < task.jobs; ++job) {
        const auto draw = [&](Purpose purpose) { return Draw(number, job, 0, purpose); };
        schedule.push_back(
            number == 0
                ? planAnswer(task, job)
                : PlannedAnswer{
                    delayInStyle(number % kStyles, draw(Purpose::Service), draw(Purpose::Jitter)),
                    draw(Purpose::Error).happens(errorRate) ? Status::ServerError : Status::Ok});
        PlannedAnswer &answer = schedule.back();
        // Only quick answers let a limit start more than a rate allows.
        if (task.demand == Demand::Rate && number % 2 == 0)
            answer.delay = std::chrono::ceil<milliseconds>(answer.delay / 30);
        // Growth shows only in jobs that fail again and again.
        if (task.demand == Demand::Retries)
            answer.failures =
                number % 2 == 0
                    ? task.retries + 1
                    : 1 + static_cast<int>(draw(Purpose::Drop).uniform(0, task.retries + 1));
    }
    return schedule;
}

void visitSimplerSchedules(const Schedule &schedule, const std::function<bool(Schedule)> &visit)
{
    const std::ptrdiff_t size = std::ssize(schedule);
    for (std::ptrdiff_t cut = size / 2; cut > 0; cut /= 2) {
        for (std::ptrdiff_t from = size - cut; from >= 0; from -= cut) {
            Schedule shorter = schedule;
            shorter.erase(shorter.begin() + from, shorter.begin() + from + cut);
            if (visit(std::move(shorter)))
                return;
        }
    }
    for (std::size_t job = 0; job < schedule.size(); ++job) {
        const auto [delay, status, failures] = schedule[job];
        std::vector<PlannedAnswer> plainer;
        if (failsAnswer(schedule[job]))
            plainer.push_back({delay, Status::Ok});
        if (delay % seconds(1) != Time())
            plainer.push_back({std::chrono::ceil<seconds>(delay), status, failures});
        for (const PlannedAnswer &answer : plainer) {
            Schedule changed = schedule;
            changed[job] = answer;
            if (visit(std::move(changed)))
                return;
        }
    }
}

Scenario scenarioOfSchedule(const Schedule &schedule, const GradedTask &task)
{
    Scenario scenario;
    scenario.client.limit = task.demand == Demand::Retries ? kUnlimited : task.limit;
    scenario.server.rate = task.rate;
    scenario.server.cancelOnDisconnect = true;
    // Long enough for one job at a time, with the longest pauses that pass.
    scenario.stop = seconds(70) + std::chrono::minutes(5) * task.retries;
    JobGroups::Builder groups;
    for (auto first = schedule.begin(); first != schedule.end();) {
        const int failures = failuresOf(*first);
        std::vector<double> delays;
        for (; first != schedule.end() && failuresOf(*first) == failures; ++first) {
            delays.push_back(toMs(first->delay));
            scenario.stop += first->delay + (task.rate.isOn() ? 2 * task.rate.per : kIdleAllowance);
        }
        groups.add({.count = static_cast<int>(delays.size()),
                    .failFirst = failures,
                    .serviceMs = Distribution{Distribution::Kind::List, 0, 0, delays}});
    }
    scenario.jobs = groups.finish();
    return scenario;
}

QString describeSchedule(const Schedule &schedule)
{
    constexpr qsizetype kMaxNamed = 6;
    std::vector<int> failing;
    for (std::size_t job = 0; job < schedule.size(); ++job) {
        if (failsAnswer(schedule[job]))
            failing.push_back(static_cast<int>(job) + 1);
    }
    QString jobs = plural(std::ssize(schedule), Tr::tr("1 job"), Tr::tr("%1 jobs"));
    if (failing.empty())
        return jobs;
    if (failing.size() == 1)
        return Tr::tr("%1, of which %2 fails").arg(jobs, listJobs(failing));
    return Tr::tr("%1, of which %2 fail")
        .arg(jobs, std::ssize(failing) > kMaxNamed ? formatCount(std::ssize(failing))
                                                   : listJobs(failing));
}

} // namespace qs
