#include "schedules.h"

#include "draw.h"
#include "simulator.h"

namespace qs {

namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr int kStyles = 5;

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

/// A program that polls costs time for each second that it waits, so this is the longest wait in
/// which it fires that many timers.
Time timeToFire(double timers, const ProgramTraits &traits)
{
    constexpr double kDay = 86'400;
    return std::chrono::ceil<milliseconds>(
        fromMs(1000 * std::min(kDay, timers / std::max(traits.timersPerSecond, 1e-9))));
}

// Some programs watch the clock and set no timer, so even those that set none get a slow answer.
void addSlowAnswers(Schedule &schedule, bool fillsSlots, const GradedTask &task,
                    const ProgramTraits &traits)
{
    const Time beyondTimers = std::chrono::ceil<seconds>(2 * traits.longestTimer) + seconds(10);
    const Time slow =
        std::min(std::max(beyondTimers, std::min<Time>(seconds(600), timeToFire(2000, traits))),
                 timeToFire(100'000, traits));
    // What a timeout does to a slot shows only if jobs are still waiting by then.
    if (fillsSlots) {
        schedule.dropRate = 0;
        for (int job = 0; job < task.jobs; ++job) {
            PlannedAnswer &answer = schedule.answers[job];
            answer = {job < schedule.limit.value_or(task.limit) ? slow : answer.delay, Status::Ok,
                      1, answer.arrival};
        }
        return;
    }
    for (int turn = 0; turn < 2; ++turn) {
        const Draw draw(schedule.seed, turn, 0, Purpose::Hang);
        const double among = std::min(task.jobs, (turn + 1) * task.limit);
        schedule.answers[static_cast<std::size_t>(draw.uniform(0, among))].delay = slow;
    }
}

// The first jobs make a queue. The others come in bursts, often just as an answer does.
void addLaterArrivals(Schedule &schedule, const GradedTask &task)
{
    const auto drawOf = [&](int job) { return Draw(schedule.seed, job, 0, Purpose::Gap); };
    const int atOnce = 1 + static_cast<int>(drawOf(0).uniform(0, 2.0 * task.limit + 1));
    for (int job = atOnce; job < task.jobs; ++job) {
        schedule.answers[job].arrival =
            schedule.answers[job - 1].arrival
            + milliseconds(pickBy(drawOf(job), std::array{0, 0, 0, 0, 0, 1500, 2000, 6000}));
    }
}

void speedUpForPolling(Schedule &schedule, const ProgramTraits &traits)
{
    constexpr Time kUsualLength = seconds(10);
    constexpr double kMostSpeedUp = 50;
    const double factor =
        std::min(kMostSpeedUp, toMs(kUsualLength) / toMs(timeToFire(1000, traits)));
    const auto divisor = std::max<std::int64_t>(1, static_cast<std::int64_t>(factor));
    for (PlannedAnswer &answer : schedule.answers) {
        answer.delay = std::chrono::ceil<milliseconds>(answer.delay / divisor);
        answer.arrival /= divisor;
    }
}

/// The task's scene decides what happens, so only the seed varies.
Schedule scheduleOfScene(const GradedTask &task, std::uint64_t seed)
{
    return {.answers = std::vector<PlannedAnswer>(task.jobs, {Time(), Status::Ok}),
            .seed = seed,
            .spareJobs = SpareJobs::None};
}

/// A caller that alone judges asks for jobs by their numbers, and may leave the last ones unused.
SpareJobs spareJobsOf(const GradedTask &task)
{
    return task.demand == Demand::Caller ? SpareJobs::Last : SpareJobs::Any;
}

/// Half of the runs keep the task's own.
std::optional<int> otherLimit(const GradedTask &task, std::uint64_t seed)
{
    const int other = pickBy(Draw(seed, 0, 1, Purpose::Think),
                             std::array{1, (task.limit + 1) / 2, task.limit + 1, task.limit + 2});
    return Draw(seed, 0, 2, Purpose::Think).happens(0.5) ? std::optional(other) : std::nullopt;
}

} // namespace

Schedule calmSchedule(const GradedTask &task)
{
    if (task.scene)
        return scheduleOfScene(task, task.scene->seed);
    Schedule schedule{.spareJobs = spareJobsOf(task)};
    for (int job = 0; job < task.jobs; ++job) {
        constexpr std::array kDelaysMs{300, 2500, 900, 600, 400, 2200, 700};
        schedule.answers.push_back(
            {milliseconds(kDelaysMs.at(job % kDelaysMs.size())), Status::Ok});
    }
    return schedule;
}

Schedule scheduleWithSlowJob(int slowJob, const ProgramTraits &traits)
{
    Schedule schedule = calmSchedule({.jobs = static_cast<int>(traits.ownRequests)});
    schedule.answers.at(slowJob - 1).delay = std::chrono::ceil<seconds>(3 * traits.calmLength);
    return schedule;
}

// The periods of the ingredients have no common factor, so that each meets every other.
Schedule scheduleNumber(int number, std::uint64_t seed, const GradedTask &task,
                        const ProgramTraits &traits)
{
    if (task.scene)
        return scheduleOfScene(task, task.scene->seed + number);
    constexpr std::array kErrorRates{0.0, 0.2, 0.5, 0.0, 0.8, 0.1, 1.0};
    constexpr std::array kDropRates{0.0, 0.0, 0.8, 0.0, 0.0, 0.2, 0.0, 0.0, 0.5};
    constexpr int kSlowEvery = 11;
    constexpr int kFullLengthEvery = 13;
    Schedule schedule{
        .seed = kFirstHardSeed
                + static_cast<std::uint64_t>(Draw(seed, number, 0, Purpose::Think).uniform(0, 1e6)),
        .spareJobs = spareJobsOf(task)};
    if (task.variesLimit && number > 1)
        schedule.limit = otherLimit(task, schedule.seed);
    const double errorRate = kErrorRates.at(number % kErrorRates.size());
    for (int job = 0; job < task.jobs; ++job) {
        const auto draw = [&](Purpose purpose) { return Draw(schedule.seed, job, 0, purpose); };
        schedule.answers.push_back(
            number == 1
                ? planAnswer(task, job)
                : PlannedAnswer{
                    delayInStyle(number % kStyles, draw(Purpose::Service), draw(Purpose::Jitter)),
                    draw(Purpose::Error).happens(errorRate) ? Status::ServerError : Status::Ok});
        PlannedAnswer &answer = schedule.answers.back();
        if (task.demand == Demand::Caller)
            answer.status = Status::Ok;
        // Only quick answers let a limit start more than a rate allows.
        if (task.demand == Demand::Rate && number % 2 == 0)
            answer.delay = std::chrono::ceil<milliseconds>(answer.delay / 30);
        // Growth shows only in jobs that fail again and again.
        const int mostFailures = task.demand == Demand::Retries ? task.retries + 1 : 6;
        if (task.demand == Demand::Retries && number % 2 == 0)
            answer.failures = mostFailures;
        else if (task.demand == Demand::Retries
                 || (task.allows(LimiterPolicy::Retries) && number % 4 == 0))
            answer.failures = 1 + static_cast<int>(draw(Purpose::Drop).uniform(0, mostFailures));
    }
    // The other demands are judged by answers, and by jobs that are all there from the start.
    if (task.demand != Demand::None || number == 1)
        return schedule;
    schedule.dropRate = kDropRates.at(number % kDropRates.size());
    if (traits.usesArrivals && number / 2 % 2 == 1)
        addLaterArrivals(schedule, task);
    if (number % kSlowEvery == 3)
        addSlowAnswers(schedule, number / kSlowEvery % 2 == 0, task, traits);
    else if (number % kFullLengthEvery != 0)
        speedUpForPolling(schedule, traits);
    return schedule;
}

void visitSimplerSchedules(const Schedule &schedule, const std::function<bool(Schedule)> &visit)
{
    const auto tryChange = [&](const auto &change) {
        Schedule changed = schedule;
        change(changed);
        return visit(std::move(changed));
    };
    if (schedule.dropRate > 0 && tryChange([](Schedule &each) { each.dropRate = 0; }))
        return;
    if (schedule.seed != 1 && tryChange([](Schedule &each) { each.seed = 1; }))
        return;
    if (schedule.limit && tryChange([](Schedule &each) { each.limit.reset(); }))
        return;
    const std::ptrdiff_t size = std::ssize(schedule);
    for (std::ptrdiff_t cut = schedule.spareJobs == SpareJobs::None ? 0 : size / 2; cut > 0;
         cut /= 2) {
        const std::ptrdiff_t first = schedule.spareJobs == SpareJobs::Last ? size - cut : 0;
        for (std::ptrdiff_t from = size - cut; from >= first; from -= cut) {
            if (tryChange([&](Schedule &each) {
                    each.answers.erase(each.answers.begin() + from,
                                       each.answers.begin() + from + cut);
                }))
                return;
        }
    }
    for (std::size_t job = 0; job < schedule.size(); ++job) {
        const auto [delay, status, failures, arrival] = schedule.answers[job];
        std::vector<PlannedAnswer> plainer;
        if (failsAnswer(schedule.answers[job]))
            plainer.push_back({delay, Status::Ok, 1, arrival});
        if (arrival > Time() && (job == 0 || schedule.answers[job - 1].arrival == Time()))
            plainer.push_back({delay, status, failures});
        if (delay > seconds(10))
            plainer.push_back({std::chrono::ceil<seconds>(delay / 2), status, failures, arrival});
        if (delay % seconds(1) != Time())
            plainer.push_back({std::chrono::ceil<seconds>(delay), status, failures, arrival});
        for (const PlannedAnswer &answer : plainer) {
            if (tryChange([&](Schedule &each) { each.answers[job] = answer; }))
                return;
        }
    }
}

Scenario scenarioOfSchedule(const Schedule &schedule, const GradedTask &task,
                            const ProgramTraits &traits)
{
    Scenario scenario = task.scene.value_or(Scenario());
    scenario.seed = schedule.seed;
    if (task.scene)
        return scenario;
    scenario.client.limit = task.demand == Demand::Retries || task.demand == Demand::Caller
                                ? kUnlimited
                                : schedule.limit.value_or(task.limit);
    scenario.server.rate = task.rate;
    scenario.server.cancelOnDisconnect = true;
    scenario.server.dropRate = schedule.dropRate;
    // Long enough for one job at a time, with the longest pauses that pass.
    scenario.stop = seconds(70) + std::chrono::minutes(5) * task.retries + 2 * traits.longestTimer;
    JobGroups::Builder groups;
    std::vector<double> allDelays;
    const std::vector<PlannedAnswer> &answers = schedule.answers;
    for (auto first = answers.begin(); first != answers.end();) {
        const int failures = failuresOf(*first);
        const Time arrival = first->arrival;
        std::vector<double> delays;
        for (;
             first != answers.end() && failuresOf(*first) == failures && first->arrival == arrival;
             ++first) {
            delays.push_back(toMs(first->delay));
            scenario.stop += first->delay + (task.rate.isOn() ? 2 * task.rate.per : kIdleAllowance);
        }
        allDelays.insert(allDelays.end(), delays.begin(), delays.end());
        groups.add({.count = static_cast<int>(delays.size()),
                    .failFirst = failures,
                    .at = arrival,
                    .serviceMs = Distribution{Distribution::Kind::List, 0, 0, delays}});
    }
    const std::int64_t rounds = 1 + traits.ownRequests / std::ssize(answers);
    scenario.stop = scenario.stop * rounds + answers.back().arrival + 2 * traits.calmLength;
    scenario.jobs = groups.finish();
    if (traits.hasOwnJobs) {
        // A program that retries until it succeeds must be able to.
        constexpr double kMostErrors = 0.8;
        const double failing = static_cast<double>(std::ranges::count_if(answers, failsAnswer));
        scenario.server.errorRate = std::min(
            kMostErrors, std::round(100 * failing / static_cast<double>(answers.size())) / 100);
        scenario.server.serviceMs = {Distribution::Kind::List, 0, 0, allDelays};
    }
    return scenario;
}

} // namespace qs
