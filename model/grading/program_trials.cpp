#include "program_trials.h"

#include "format.h"
#include "fresh_folder.h"
#include "ledger.h"
#include "reply_body.h"
#include "schedules.h"
#include "simulator.h"
#include "summary_text.h"
#include "temporary_folder.h"
#include "trace.h"

namespace qs {

namespace {

// Work is counted in the program's turns, not in time, so that a verdict is the same everywhere.
constexpr std::int64_t kMaxTurnsAfterFailure = 25'000;
constexpr std::int64_t kTurnsToShrink = 12'000;
constexpr std::int64_t kTurnsForANewProcess = 1000;

/// Shrinking can get stuck, so it starts from several.
constexpr std::size_t kFailuresToShrink = 3;

class PlainOutput final : public EventSink
{
public:
    void record(const Event &event) override
    {
        const auto piece = event.as<Printed>();
        if (!piece || piece->isError)
            return;
        piece->appendTo(text);
        for (std::size_t end = text.find('\n', text.size() - piece->size); end != std::string::npos;
             end = text.find('\n', m_lineStart)) {
            lines.push_back(
                {event.at, QByteArray::fromStdString(text.substr(m_lineStart, end - m_lineStart))});
            m_lineStart = end + 1;
        }
    }

    std::string text;
    std::vector<PrintedLine> lines;

private:
    std::size_t m_lineStart = 0;
};

struct TrialRun
{
    Schedule schedule;
    std::vector<Check> checks;
    bool hasUnknownPath = false;
};

class ProgramTrials
{
public:
    ProgramTrials(const Program &program, const GradedTask &task, const Progress &progress,
                  const FreshFolder *folder = nullptr)
        : m_program(program), m_task(task), m_progress(progress), m_folder(folder)
    {}

    ProgramVerdict run(int runs)
    {
        ProgramVerdict verdict;
        std::vector<std::vector<TrialRun>> firstFailures;
        for (bool hasFailed = false; verdict.runs < runs && !m_skipsFurtherRuns
                                     && !(hasFailed && m_turns > kMaxTurnsAfterFailure);) {
            m_fraction = 1.0 * verdict.runs / runs;
            TrialRun trial = tryOn(scheduleNumber(verdict.runs, m_task));
            // What earlier runs have left in the process must never fail a right limiter.
            if (!allPassed(trial.checks) && !hasFailed && verdict.runs > 0 && !m_isolatesRuns
                && !m_wasStopped) {
                m_simulator.dropProcess();
                m_skipsFurtherRuns = false;
                trial = tryOn(trial.schedule);
                m_isolatesRuns = allPassed(trial.checks);
            }
            if (m_wasStopped && verdict.runs > 0)
                break;
            if (verdict.runs++ == 0) {
                verdict.checks = trial.checks;
                verdict.failures.resize(trial.checks.size());
                firstFailures.resize(trial.checks.size());
            }
            for (std::size_t check = 0; check < trial.checks.size(); ++check) {
                if (trial.checks[check].passed)
                    continue;
                hasFailed = true;
                if (verdict.failures[check]++ == 0)
                    verdict.checks[check] = trial.checks[check];
                if (firstFailures[check].size() < kFailuresToShrink)
                    firstFailures[check].push_back(trial);
            }
        }
        const auto first = std::ranges::find(verdict.checks, false, &Check::passed);
        if (first != verdict.checks.end() && !m_wasStopped) {
            const std::size_t check = first - verdict.checks.begin();
            const std::int64_t maxTurns = m_turns + kTurnsToShrink;
            for (TrialRun &failure : firstFailures[check])
                failure = shrink(std::move(failure), check, maxTurns);
            verdict.counterexample = explain(
                std::ranges::min(firstFailures[check], {},
                                 [](const TrialRun &failure) { return failure.schedule.size(); }),
                check);
        }
        verdict.wasStopped = m_wasStopped;
        countInDetails(verdict);
        return verdict;
    }

private:
    /// For a run that is about to begin.
    Scenario scenarioOf(const Schedule &schedule) const
    {
        Scenario scenario = scenarioOfSchedule(schedule, m_task);
        scenario.program = m_folder != nullptr ? m_folder->program() : m_program;
        if (m_folder != nullptr)
            m_folder->clean();
        return scenario;
    }

    TrialRun tryOn(Schedule schedule)
    {
        const auto isStopped = [this] {
            return m_wasStopped = m_wasStopped || (m_progress && !m_progress(m_fraction));
        };
        if (m_isolatesRuns)
            m_simulator.dropProcess();
        Ledger ledger;
        PlainOutput output;
        const RunEnd end =
            m_simulator.run(scenarioOf(schedule), {&ledger, &output}, {kMaxTraceEvents, isStopped});
        const ProgramReport &report = m_simulator.report();
        m_turns += report.turns + (end.hitBound() || m_isolatesRuns ? kTurnsForANewProcess : 0);
        // A bound takes seconds to reach, and a failure at the start is the same for any schedule.
        m_skipsFurtherRuns =
            m_skipsFurtherRuns || report.hitBound || (end.hitBound() && ledger.attempts().empty());

        Timeline timeline{.output = QByteArray::fromStdString(output.text),
                          .exitCode = report.exitCode.value_or(0),
                          .end = end.at,
                          .isOfProgram = true,
                          .lines = std::move(output.lines)};
        if (end.hitBound()) {
            timeline.ending = Ending::Failed;
            timeline.failure = end.reason == EndReason::ProgramFailed ? failureText(end.failure)
                                                                      : endReasonText(end.reason);
            if (m_folder != nullptr)
                timeline.failure = m_folder->withoutPath(timeline.failure);
        } else if (!report.exitCode) {
            timeline.ending = m_wasStopped ? Ending::Interrupted : Ending::Hung;
        }
        for (const AttemptRow &attempt : ledger.attempts()) {
            const QByteArray path = '/' + QByteArray::number(number(attempt.id.job));
            timeline.exchanges.push_back(
                {path, static_cast<int>(number(attempt.id.job)), attempt.start, attempt.end,
                 attempt.status,
                 replyBody(path, attempt.status, schedule[indexOf(attempt.id.job)].delay)});
        }
        if (!report.firstUnknownPath.empty())
            timeline.exchanges.push_back({QByteArray::fromStdString(report.firstUnknownPath)});
        GradedTask task = m_task;
        task.jobs = static_cast<int>(schedule.size());
        return {std::move(schedule), judge(task, timeline), !report.firstUnknownPath.empty()};
    }

    TrialRun shrink(TrialRun smallest, std::size_t check, std::int64_t maxTurns)
    {
        for (bool hasShrunk = true; std::exchange(hasShrunk, false);) {
            visitSimplerSchedules(Schedule(smallest.schedule), [&](Schedule simpler) {
                if (m_turns > maxTurns || m_wasStopped || m_skipsFurtherRuns)
                    return true;
                TrialRun trial = tryOn(std::move(simpler));
                // A program that counts on its number of jobs would fail for another reason.
                hasShrunk = !trial.checks[check].passed
                            && trial.hasUnknownPath == smallest.hasUnknownPath && !m_wasStopped;
                if (hasShrunk)
                    smallest = std::move(trial);
                return hasShrunk;
            });
        }
        return smallest;
    }

    /// `line 7 and line 16`, if the run stalls there.
    static QString linesLeftWaiting(const Scenario &scenario)
    {
        Trace trace(std::make_shared<Scenario>(scenario));
        if (Simulator(LineMarks::On).run(scenario, {&trace}).reason != EndReason::Stalled)
            return {};
        QStringList lines;
        for (const ProgramLog::Wait &wait : trace.program().waitsAt(trace.size()))
            lines << Tr::tr("line %1").arg(wait.line);
        lines.removeDuplicates();
        return lines.mid(0, 3).join(Tr::tr(" and "));
    }

    Counterexample explain(const TrialRun &trial, std::size_t check) const
    {
        Scenario scenario = scenarioOf(trial.schedule);
        scenario.name =
            Tr::tr("Where %1 goes wrong").arg(QString::fromStdString(m_program.name)).toStdString();
        QString detail = trial.checks[check].detail;
        if (const QString lines =
                check == 0 && !m_skipsFurtherRuns ? linesLeftWaiting(scenario) : QString();
            !lines.isEmpty())
            detail += Tr::tr(", with tasks still waiting at %1").arg(lines);
        scenario.description = Tr::tr("With %1: %2%3")
                                   .arg(describeSchedule(trial.schedule), detail,
                                        detail.endsWith(u'.') ? QString() : QStringLiteral("."))
                                   .toStdString();
        scenario.program = m_program;
        return {scenario, trial.checks[check].at};
    }

    static void countInDetails(ProgramVerdict &verdict)
    {
        const QString runs = plural(verdict.runs, Tr::tr("1 run"), Tr::tr("%1 runs"));
        for (std::size_t index = 0; index < verdict.checks.size(); ++index) {
            Check &check = verdict.checks[index];
            check.detail = check.passed
                               ? Tr::tr("held in %1 of %2").arg(formatCount(verdict.runs), runs)
                               : Tr::tr("failed in %1 of %2; in the first, %3")
                                     .arg(formatCount(verdict.failures[index]), runs, check.detail);
        }
    }

    const Program &m_program;
    GradedTask m_task;
    const Progress &m_progress;
    const FreshFolder *m_folder;
    Simulator m_simulator;
    std::int64_t m_turns = 0;
    double m_fraction = 0;
    bool m_wasStopped = false;
    bool m_skipsFurtherRuns = false; ///< They would be slow, or fail in the same way.
    bool m_isolatesRuns = false;     ///< Each run gets a new process.
};

} // namespace

ProgramVerdict tryProgram(const Program &program, const GradedTask &task, int runs,
                          const Progress &progress)
{
    return ProgramTrials(program, task, progress).run(runs);
}

ProgramVerdict tryAnswer(const Program &program, const std::vector<std::filesystem::path> &imports,
                         const GradedTask &task, const Progress &progress)
{
    const FreshFolder folder(program, imports);
    ProgramVerdict verdict = ProgramTrials(program, task, progress, &folder).run(kUsualTrialRuns);
    // A disk that something else has filled meanwhile is not the program's fault.
    if (!verdict.passed()) {
        folder.clean();
        checkTemporaryFolder();
    }
    return verdict;
}

} // namespace qs
