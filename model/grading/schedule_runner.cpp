#include "schedule_runner.h"

#include "ledger.h"
#include "reply_body.h"
#include "summary_text.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr std::int64_t kTurnsForANewProcess = 1000;

/// What a program prints, line by line.
class PrintedText final : public EventSink
{
public:
    void record(const Event &event) override
    {
        const auto piece = event.as<Printed>();
        if (!piece)
            return;
        if (piece->isError) {
            errors.insert(event.at);
            return;
        }
        piece->appendTo(text);
        for (std::size_t end = text.find('\n', text.size() - piece->size); end != std::string::npos;
             end = text.find('\n', m_lineStart)) {
            lines.push_back(
                {event.at, QByteArray::fromStdString(text.substr(m_lineStart, end - m_lineStart))});
            m_lineStart = end + 1;
            if (readsAsError(lines.back().text))
                errors.insert(event.at);
        }
    }

    // Of standard output.
    std::string text;
    std::vector<PrintedLine> lines;
    std::set<Time> errors; ///< All of standard error counts.

private:
    /// A count, as in `0 errors`, is none.
    static bool readsAsError(const QByteArray &line)
    {
        static const QRegularExpression words(
            QStringLiteral(
                R"((?<!\d )(error|\bfail)(?!s|\w*: ?0)|exception|\b500\b|hang up|connection|disconnect|time[d ]*out)"),
            QRegularExpression::CaseInsensitiveOption);
        return QString::fromUtf8(line).contains(words);
    }

    std::size_t m_lineStart = 0;
};

bool retriesAfter(const Timeline &timeline, Time from)
{
    std::set<int> seen;
    return std::ranges::any_of(timeline.exchanges, [&](const Exchange &attempt) {
        return attempt.job != 0 && !seen.insert(attempt.job).second && attempt.start >= from;
    });
}

/// Where it cannot be tried, jobs whose names differ only in their numbers count as independent.
bool hasSeveralKindsOfJob(const Timeline &timeline)
{
    static const QRegularExpression numbers(QStringLiteral(R"(\d+)"));
    std::set<QString> kinds;
    for (const Exchange &attempt : timeline.exchanges)
        kinds.insert(QString::fromUtf8(attempt.path).remove(numbers));
    return kinds.size() > 1;
}

/// Pauses may be random, so a later one may be longer than any so far.
Time longestOwnWait(const ProgramTraits &traits)
{
    return traits.longestPause > Time() ? std::min(traits.longestTimer, 2 * traits.longestPause)
                                        : traits.longestTimer;
}

} // namespace

TrialRun ScheduleRunner::begin(Program program, const GradedTask &task)
{
    m_program = std::move(program);
    m_program.isBeingChecked = true;
    if (const auto own = task.callers.find(m_program.language()); own != task.callers.end())
        m_program.lessonCaller = own->second;
    m_task = task;
    m_timedStarts.clear();
    m_traits = {.hasOwnJobs = true}; // Such a scenario suits either kind of program.
    TrialRun calm = observe(calmSchedule(task));
    const ProgramReport &report = calm.facts.report;
    m_traits.hasOwnJobs = report.jobSource != JobSource::Scenario;
    if (m_traits.hasOwnJobs)
        m_traits.ownRequests = std::ssize(calm.timeline.exchanges);
    m_traits.calmLength = calm.timeline.ending == Ending::Exited ? calm.timeline.end : Time();
    m_traits.timersPerSecond =
        static_cast<double>(report.timersFired) / std::max(1.0, toSeconds(calm.timeline.end));
    const protocol::Caller *caller = m_simulator.caller();
    m_caller = caller != nullptr ? std::optional(*caller) : std::nullopt;
    m_task.hasResults = calm.task.hasResults = m_caller && m_caller->givesResults;
    learnFrom(calm);
    m_traits.hasFollowUps = report.jobSource == JobSource::Requests && findFollowUps(calm);
    m_traits.fixedLimit = task.variesLimit ? findFixedLimit(calm) : 0;
    judgeRun(calm);
    return calm;
}

TrialRun ScheduleRunner::run(Schedule schedule)
{
    TrialRun trial = observe(std::move(schedule));
    learnFrom(trial);
    judgeRun(trial);
    return trial;
}

Simulator::CallerSearch ScheduleRunner::findCaller(Program program)
{
    program.isBeingChecked = true;
    return m_simulator.findCaller(program, m_bounds);
}

Scenario ScheduleRunner::scenarioOf(const Schedule &schedule) const
{
    Scenario scenario = scenarioOfSchedule(schedule, m_task, m_traits);
    scenario.program = m_program;
    return scenario;
}

Scenario ScheduleRunner::scenarioToRun(const Schedule &schedule) const
{
    Scenario scenario = scenarioOf(schedule);
    if (m_folder != nullptr) {
        m_folder->clean();
        Program &copy = scenario.program.emplace(m_folder->program());
        copy.isBeingChecked = true;
        copy.lessonCaller = m_program.lessonCaller;
    }
    return scenario;
}

TrialRun ScheduleRunner::observe(Schedule schedule)
{
    if (m_isolatesRuns)
        m_simulator.dropProcess();
    Ledger ledger;
    PrintedText printed;
    Roster roster;
    const RunEnd end = m_simulator.run(scenarioToRun(schedule), {&ledger, &printed}, m_bounds,
                                       [&](const auto &scenario) { roster = Roster(*scenario); });
    const ProgramReport &report = m_simulator.report();
    const bool hasOwnJobs = report.jobSource != JobSource::Scenario;
    // Roughly as many timers as take the time of one turn.
    const int timersToATurn = m_program.language() == Language::Python ? 4 : 20;
    const std::int64_t ofTimers = report.timersFired / timersToATurn;
    m_work +=
        report.turns + ofTimers + (report.hitBound || m_isolatesRuns ? kTurnsForANewProcess : 0);
    m_extraWork += ofTimers + (hasOwnJobs ? 4 * std::ssize(ledger.attempts()) : 0);

    TrialRun trial{.schedule = std::move(schedule),
                   .task = m_task,
                   .timeline = {.output = QByteArray::fromStdString(printed.text),
                                .end = end.at,
                                .lines = std::move(printed.lines)},
                   .facts = {.report = report,
                             .errorsPrinted = {printed.errors.begin(), printed.errors.end()},
                             .hasCaller = m_simulator.caller() != nullptr},
                   .peak = end.totals.peakInFlight};
    trial.task.jobs = static_cast<int>(hasOwnJobs ? roster.size() : trial.schedule.size());
    trial.task.limit = trial.schedule.limit.value_or(m_task.limit);
    Timeline &timeline = trial.timeline;
    ProgramFacts &facts = trial.facts;
    if (const protocol::Caller *caller = m_simulator.caller())
        trial.hardCase = hardCaseOf(trial.schedule.seed, *caller);
    facts.hasThrows = trial.hardCase == "throws";
    for (std::size_t job = 0; job < trial.schedule.size() && !hasOwnJobs; ++job)
        facts.arrivals.push_back(trial.schedule.answers[job].arrival);

    for (const AttemptRow &attempt : ledger.attempts()) {
        const int job = static_cast<int>(number(attempt.id.job));
        Exchange exchange{.path = '/' + QByteArray::number(job),
                          .job = job,
                          .start = attempt.start,
                          .end = attempt.end,
                          .status = attempt.status};
        if (hasOwnJobs || job > trial.task.jobs) {
            exchange.path = QByteArray::fromStdString(roster.groupOf(attempt.id.job).name);
            exchange.job = hasOwnJobs ? job : 0;
        } else {
            exchange.body =
                replyBody(exchange.path, attempt.status, trial.schedule.answers[job - 1].delay);
        }
        timeline.exchanges.push_back(std::move(exchange));
    }
    if (!report.firstUnknownPath.empty())
        timeline.exchanges.push_back({QByteArray::fromStdString(report.firstUnknownPath)});

    if (end.hitBound()) {
        timeline.ending = Ending::Failed;
        facts.failure = end.reason == EndReason::ProgramFailed ? failureText(end.failure)
                                                               : endReasonText(end.reason);
        if (m_folder != nullptr)
            facts.failure = m_folder->withoutPath(facts.failure);
    } else if (end.reason == EndReason::Interrupted) {
        timeline.ending = Ending::Interrupted;
    } else if (!report.exit || report.exit->isStuck) {
        timeline.ending = Ending::Hung;
    }
    facts.wasCutShort =
        report.polledTooLong
        || (end.reason == EndReason::StopTime && m_task.demand == Demand::None
            && m_task.allows(LimiterPolicy::Retries) && retriesAfter(timeline, end.at / 2));
    return trial;
}

void ScheduleRunner::learnFrom(const TrialRun &run)
{
    const ProgramReport &report = run.facts.report;
    m_traits.usesArrivals =
        m_traits.usesArrivals || (report.usesArrivals && !(m_caller && m_caller->takesItems));
    m_traits.longestTimer = std::max(m_traits.longestTimer,
                                     std::min<Time>(report.longestTimer, std::chrono::hours(12)));
    m_traits.longestPause = std::max(m_traits.longestPause, report.longestPause);
    m_traits.polls = m_traits.polls || noteOfKind(report, "polls") != nullptr;
    m_traits.retries = m_traits.retries || retriesAfter(run.timeline, Time());
    if (mayHoldJobsBack(run)) {
        const std::vector<TimedStart> starts = timedStartsOf(run.task, run.timeline, run.facts);
        m_timedStarts.insert(starts.begin(), starts.end());
        m_traits.pace = showsPacing(m_timedStarts)
                            ? std::max(longestOwnWait(m_traits), periodOfPacing(m_timedStarts))
                            : Time();
    }
}

// A program that was written for the scenario's jobs, or for an exercise, was told its task.
bool ScheduleRunner::mayHoldJobsBack(const TrialRun &run) const
{
    return (run.facts.report.jobSource == JobSource::Requests || run.facts.hasCaller)
           && m_folder == nullptr && m_task.allows(LimiterPolicy::Polling);
}

// A request that depends on another cannot overtake it, however slow that is. If the program
// gives the slow one up, it is missing.
bool ScheduleRunner::findFollowUps(const TrialRun &calm)
{
    constexpr std::int64_t kMostRequestsInAll = 2000;
    const auto jobs = static_cast<int>(m_traits.ownRequests);
    if (calm.timeline.ending != Ending::Exited || jobs != calm.task.jobs || jobs < 2)
        return hasSeveralKindsOfJob(calm.timeline);
    const std::int64_t tries = std::min<std::int64_t>(jobs - 1, kMostRequestsInAll / jobs);
    for (int job = 1; job <= tries; ++job) {
        const TrialRun run = observe(scheduleWithSlowJob(job, m_traits));
        const std::vector<Exchange> &sent = run.timeline.exchanges;
        const auto slow = std::ranges::find(sent, job, &Exchange::job);
        const auto last = std::ranges::find(sent, jobs, &Exchange::job);
        if (slow == sent.end() || last == sent.end()
            || (isSuccess(slow->status) && last->start >= slow->end))
            return true;
    }
    return tries < jobs - 1 && hasSeveralKindsOfJob(calm.timeline);
}

// One that sends its jobs one by one, or all together, has no limit at all.
int ScheduleRunner::findFixedLimit(const TrialRun &calm)
{
    if (calm.timeline.ending != Ending::Exited || calm.peak <= 1 || calm.peak >= calm.task.jobs)
        return 0;
    for (const int limit : {1, m_task.limit + 2}) {
        Schedule other = calm.schedule;
        other.limit = limit;
        if (observe(std::move(other)).peak != calm.peak)
            return 0;
    }
    return calm.peak;
}

void ScheduleRunner::judgeRun(TrialRun &run) const
{
    ProgramFacts &facts = run.facts;
    facts.usualRequests = facts.report.jobSource == JobSource::Requests ? m_traits.ownRequests : 0;
    facts.hasFollowUps = m_traits.hasFollowUps;
    facts.fixedLimit = m_traits.fixedLimit;
    if (m_traits.retries)
        facts.longestBackoff = m_traits.longestTimer;
    if (mayHoldJobsBack(run))
        facts.pauseAfterError = m_traits.longestTimer;
    if (m_task.idleAllowance) {
        // To look less often than this is to pause.
        constexpr Time kSlowestPolling = std::chrono::milliseconds(250);
        facts.idleAllowance =
            *m_task.idleAllowance
            + (m_traits.polls ? std::min(kSlowestPolling, longestOwnWait(m_traits)) : Time());
    } else if (facts.report.jobSource == JobSource::Sleeps) {
        // Its sleeps may all be shorter than the usual allowance.
        facts.idleAllowance =
            m_traits.polls ? kIdleAllowance : std::min(kIdleAllowance, m_traits.longestTimer / 10);
    } else if (m_traits.pace > Time()) {
        facts.idleAllowance = kIdleAllowance + m_traits.pace;
    } else if (m_traits.polls) {
        facts.idleAllowance = std::max(kIdleAllowance, longestOwnWait(m_traits));
    }
    run.timeline.program = facts;
    run.checks = judge(run.task, run.timeline);
}

std::set<int> ScheduleRunner::linesLeftWaiting(const Schedule &schedule) const
{
    Trace trace(std::make_shared<Scenario>(scenarioToRun(schedule)));
    if (Simulator(LineMarks::On).run(trace, m_bounds).hitBound())
        return {};
    std::set<int> lines;
    for (const ProgramLog::Wait &wait : trace.program().waitsAt(trace.size())) {
        if (wait.line > 0 && wait.line <= m_program.lineCount())
            lines.insert(wait.line);
    }
    return lines;
}

} // namespace qs
