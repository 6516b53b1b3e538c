#include "program_trials.h"

#include "caller_checks.h"
#include "diagnosis.h"
#include "format.h"
#include "program_checks.h"
#include "temporary_folder.h"
#include "trial_subject.h"
#include "trial_text.h"

namespace qs {

namespace {

using Result = ProgramVerdict::Result;

// These are in the units of `ScheduleRunner::work`.
constexpr std::int64_t kMaxWorkAfterFailure = 6000;
constexpr std::int64_t kWorkToShrink = 4000;
constexpr std::int64_t kExtraWorkForEachRun = 300;

/// However slow the program is, it meets each ingredient of the schedules a few times.
constexpr int kMinRuns = 30;
/// Sleeps are the same in every run, unless they are random.
constexpr int kMaxRunsOfSleeps = 30;
/// These first schedules show whether it retries or polls, which every run is judged by.
constexpr int kSchedulesToLearnFrom = 3;
/// Shrinking can get stuck, so it starts from several.
constexpr std::size_t kFailuresToShrink = 3;

/// A fault that needs none of the caller's hard cases is the one to mend first.
bool isPlain(const TrialRun &run)
{
    return run.hardCase.empty();
}

/// What a program does until it breaks down says little about the rules that it has kept so far.
bool hasBrokenDown(const TrialRun &run)
{
    const ProgramReport &report = run.facts.report;
    return report.ranTooLong || report.error == protocol::Error::Kind::Mistake
           || report.error == protocol::Error::Kind::Deadlock;
}

class ProgramTrials
{
public:
    ProgramTrials(const TrialOptions &options, const Progress &progress, const FreshFolder *folder)
        : m_options(options), m_isAnswer(folder != nullptr), m_runner(folder, [this, &progress] {
              return m_wasStopped = m_wasStopped || (progress && !progress(m_fraction));
          })
    {}

    ProgramVerdict run(const Program &program, const GradedTask &task)
    {
        m_options.runs = std::min(m_options.runs, task.mostRuns);
        TrialSubject subject = chooseSubject(m_runner, program, task, m_options, m_isAnswer);
        subject.calmRun = failedIfBlocking(std::move(subject.calmRun));
        m_verdict = {.task = m_runner.task(),
                     .obstacle = subject.obstacle,
                     .needsCall = subject.needsCall,
                     .notes = subject.notes,
                     .caller = m_runner.caller()};
        if (subject.needsCall)
            m_verdict.task = task;
        else
            m_verdict.firstRun = m_runner.scenarioOf(scheduleOf(1));
        if (!subject.needsCall && m_runner.traits().hasOwnJobs)
            m_verdict.task.jobs = subject.calmRun.task.jobs;
        for (const Rule &rule : rulesOf(m_verdict.task))
            m_verdict.checks.push_back(
                {.name = rule.name, .passed = true, .detail = {}, .wasTested = false});
        m_verdict.failures.resize(m_verdict.checks.size());
        m_firstFailures.resize(m_verdict.checks.size());
        if (m_verdict.obstacle.isEmpty() && !m_wasStopped)
            trySchedules(subject.calmRun);
        conclude(subject);
        return std::move(m_verdict);
    }

private:
    Schedule scheduleOf(int number) const
    {
        return number == 0
                   ? calmSchedule(m_runner.task())
                   : scheduleNumber(number, m_options.seed, m_runner.task(), m_runner.traits());
    }

    /// In an exercise, a wait must be awaited.
    TrialRun failedIfBlocking(TrialRun trial) const
    {
        const protocol::Note *blocks = noteOfKind(trial.facts.report, "blocks_loop");
        if (!m_isAnswer || blocks == nullptr || trial.checks.empty() || !trial.checks[0].passed
            || wasEndedByCaller(trial.task, trial.timeline))
            return trial;
        trial.checks[0] = {trial.checks[0].name, false,
                           blocks->line > 0
                               ? Tr::tr("it blocks the event loop at line %1").arg(blocks->line)
                               : Tr::tr("it blocks the event loop"),
                           trial.timeline.end};
        return trial;
    }

    TrialRun tryOn(Schedule schedule)
    {
        TrialRun trial = failedIfBlocking(m_runner.run(std::move(schedule)));
        // A bound takes seconds to reach.
        m_skipsFurtherRuns =
            m_skipsFurtherRuns || (trial.facts.report.hitBound && !trial.facts.wasCutShort);
        return trial;
    }

    bool goesOn() const
    {
        if (m_verdict.runs >= m_options.runs || m_skipsFurtherRuns || m_wasStopped
            || !m_verdict.obstacle.isEmpty())
            return false;
        if (!allPassed(m_verdict.checks))
            return m_runner.work() <= kMaxWorkAfterFailure;
        return m_verdict.runs < kMinRuns
               || m_runner.extraWork() <= kExtraWorkForEachRun * m_options.runs;
    }

    void trySchedules(const TrialRun &calm)
    {
        const ProgramReport &report = calm.facts.report;
        if (report.jobSource == JobSource::Sleeps)
            m_options.runs = std::min(m_options.runs, kMaxRunsOfSleeps);
        // What goes wrong before any request is the same for every schedule.
        if (report.hitBound || (calm.timeline.exchanges.empty() && !report.usesThreads)) {
            m_skipsFurtherRuns = true;
            count(calm);
            return;
        }
        for (int number = 1; number <= kSchedulesToLearnFrom && !m_wasStopped; ++number) {
            if (const TrialRun trial = tryOn(scheduleOf(number)); m_skipsFurtherRuns) {
                m_runner.dropProcess();
                count(trial);
                return;
            }
        }
        while (goesOn()) {
            m_fraction = 1.0 * m_verdict.runs / m_options.runs;
            TrialRun trial = tryOn(scheduleOf(m_verdict.runs));
            // What earlier runs have left in the process must never fail a right limiter.
            if (!allPassed(trial.checks) && allPassed(m_verdict.checks) && !m_runner.isolatesRuns()
                && !m_wasStopped) {
                m_runner.dropProcess();
                m_skipsFurtherRuns = false;
                trial = tryOn(trial.schedule);
                if (allPassed(trial.checks))
                    m_runner.isolateRuns();
            }
            if (!m_wasStopped)
                count(trial);
        }
    }

    void count(const TrialRun &trial)
    {
        const ProgramFacts &facts = trial.facts;
        if (facts.report.error == protocol::Error::Kind::CannotRun) {
            m_verdict.obstacle = Tr::tr("It could not be run: %1").arg(facts.failure);
            return;
        }
        ++m_verdict.runs;
        m_tried.add(trial);
        for (const protocol::Note &note : facts.report.notes)
            addNote(note);
        if (std::ssize(trial.timeline.exchanges) < m_verdict.task.jobs) {
            const bool hasStopped = stoppedAt(trial.task, trial.timeline, facts) != kNever;
            m_stopsAtError = m_stopsAtError || hasStopped;
            m_skipsFollowUps = m_skipsFollowUps || (!hasStopped && facts.hasFollowUps);
        }
        for (std::size_t index = 0; index < trial.checks.size(); ++index) {
            Check &check = m_verdict.checks[index];
            const bool hasPassed = trial.checks[index].passed;
            check.wasTested =
                check.wasTested
                || (trial.checks[index].wasTested && !(hasPassed && hasBrokenDown(trial)));
            if (hasPassed)
                continue;
            ++m_verdict.failures[index];
            std::vector<TrialRun> &kept = m_firstFailures[index];
            if (!kept.empty() && isPlain(trial) && !isPlain(kept.front()))
                kept.clear();
            if (kept.empty())
                check = trial.checks[index];
            if (kept.empty()
                || (kept.size() < kFailuresToShrink && isPlain(trial) == isPlain(kept.front())))
                kept.push_back(trial);
        }
    }

    /// The first rule that fails in a plain run, or else the first that fails at all.
    std::size_t checkToExplain() const
    {
        const auto rank = [](const std::vector<TrialRun> &failures) {
            return failures.empty() ? 2 : isPlain(failures.front()) ? 0 : 1;
        };
        return std::ranges::min_element(m_firstFailures, {}, rank) - m_firstFailures.begin();
    }

    void addNote(const protocol::Note &note)
    {
        const auto isSame = [&](const protocol::Note &other) {
            return other.kind == note.kind && other.line == note.line;
        };
        if (std::ranges::none_of(m_verdict.notes, isSame))
            m_verdict.notes.push_back(note);
    }

    /// Of a program in which no fault was found. Empty if every check had something to check.
    QString whatWasNotChecked(const TrialRun &calm) const
    {
        const GradedTask &task = m_verdict.task;
        if (!m_tried.hasSuccess() && task.demand != Demand::Caller)
            return Tr::tr(
                "None of its requests lasted until its answer, so there was nothing to check.");
        const auto untested = std::ranges::find(m_verdict.checks, false, &Check::wasTested);
        if (untested == m_verdict.checks.end())
            return {};
        if (task.jobs > task.limit) {
            return Tr::tr("No run gave anything to check for the rule \"%1\".")
                .arg(rulesOf(task)[untested - m_verdict.checks.begin()].text);
        }
        return (calm.facts.report.jobSource == JobSource::Scenario
                    ? Tr::tr("With only %1, nothing can go over a limit of %2. Check it with more "
                             "jobs than that.")
                    : Tr::tr("It has only %1, so nothing shows whether it keeps to a limit of %2. "
                             "Give it more work than its limit."))
            .arg(plural(task.jobs, Tr::tr("1 job"), Tr::tr("%1 jobs")), formatCount(task.limit));
    }

    void noteWhatThePassRestsOn(const TrialSubject &subject)
    {
        const auto note = [this](const char *kind, const QString &text) {
            addNote({kind, 0, text.toStdString()});
        };
        // In an exercise that is only after a dropped connection, which it does not ask about.
        if (m_stopsAtError && (!m_isAnswer || m_verdict.task.allows(LimiterPolicy::Stopping))) {
            note("stops_at_error",
                 Tr::tr("After an error it may end with that error, and leave other jobs unsent."));
        }
        if (m_skipsFollowUps) {
            note("skips_requests",
                 Tr::tr("After an error it may leave out requests. Some wait for another's answer, "
                        "so they were taken to depend on the one that failed."));
        }
        if (const Time pace = m_runner.traits().pace; pace > Time() && !m_runner.traits().polls) {
            note("paces",
                 Tr::tr("It holds jobs back by a timer of its own, so a slot was allowed to "
                        "be free for about %1. Its rate was not checked.")
                     .arg(formatTime(pace)));
        }
        if (!subject.otherCalls.empty()) {
            QStringList calls;
            for (const std::string &call : subject.otherCalls)
                calls << QString::fromStdString(call);
            note("other_calls",
                 Tr::tr(
                     "This limits too, but was not checked: %1. To check it, name it as the call.")
                     .arg(calls.join(Tr::tr("; "))));
        }
    }

    void conclude(const TrialSubject &subject)
    {
        const bool hasFailed = !allPassed(m_verdict.checks);
        if (m_verdict.obstacle.isEmpty() && !hasFailed && !m_wasStopped)
            m_verdict.obstacle = whatWasNotChecked(subject.calmRun);
        if (m_verdict.obstacle.isEmpty() && hasFailed && !m_wasStopped)
            explainFailure(subject.calmRun);
        else if (!m_wasStopped && !allPassed(subject.calmRun.checks))
            m_verdict.mistake = mistakeIn(subject.calmRun, subject.calmRun);
        m_verdict.result = m_wasStopped                    ? Result::Stopped
                           : !m_verdict.obstacle.isEmpty() ? Result::NoVerdict
                           : hasFailed                     ? Result::Failed
                                                           : Result::Passed;
        if (m_verdict.passed())
            noteWhatThePassRestsOn(subject);
        if (m_verdict.runs > 0)
            m_verdict.tried = m_tried.describe(m_verdict.runs, m_verdict.task, m_verdict.caller);
        const QString runs = plural(m_verdict.runs, Tr::tr("1 run"), Tr::tr("%1 runs"));
        for (std::size_t index = 0; index < m_verdict.checks.size(); ++index) {
            Check &check = m_verdict.checks[index];
            if (m_verdict.result == Result::NoVerdict) {
                check = {.name = check.name, .passed = true, .detail = {}, .wasTested = false};
                m_verdict.failures[index] = 0;
            }
            check.detail =
                !check.passed ? Tr::tr("failed in %1 of %2; in one, %3")
                                    .arg(formatCount(m_verdict.failures[index]), runs, check.detail)
                : check.wasTested
                    ? Tr::tr("held in %1 of %2").arg(formatCount(m_verdict.runs), runs)
                    : Tr::tr("not checked");
        }
    }

    // A rule that fails without any errors may show a cause that the first one hides.
    void explainFailure(const TrialRun &calm)
    {
        std::size_t check = checkToExplain();
        TrialRun shown = smallestFailure(check);
        m_verdict.mistake = mistakeIn(withEvidence(shown, check), calm);
        for (std::size_t other = check + 1; other < calm.checks.size() && !m_verdict.mistake;
             ++other) {
            if (calm.checks[other].passed || m_firstFailures[other].empty()
                || !mistakeIn(calm, calm))
                continue;
            TrialRun failure = smallestFailure(other);
            m_verdict.mistake = mistakeIn(withEvidence(failure, other), calm);
            if (m_verdict.mistake) {
                check = other;
                shown = std::move(failure);
            }
        }
        m_verdict.counterexample = explain(shown, check);
    }

    TrialRun smallestFailure(std::size_t check)
    {
        const std::int64_t maxWork = m_runner.work() + kWorkToShrink;
        for (TrialRun &failure : m_firstFailures[check])
            failure = shrink(std::move(failure), check, maxWork);
        return std::ranges::min(m_firstFailures[check], {},
                                [](const TrialRun &failure) { return failure.schedule.size(); });
    }

    /// Only the first run in a process tells where its requests were made.
    TrialRun withEvidence(const TrialRun &failure, std::size_t check)
    {
        if (m_skipsFurtherRuns || !failure.facts.report.evidence.requests.empty())
            return failure;
        m_runner.dropProcess();
        TrialRun again = tryOn(failure.schedule);
        return again.checks[check].passed ? failure : again;
    }

    std::optional<Mistake> mistakeIn(const TrialRun &failure, const TrialRun &calm) const
    {
        Program program = m_runner.scenarioOf(failure.schedule).program.value();
        if (m_verdict.caller)
            program.caller = m_verdict.caller->source;
        return diagnoseFailure(program, failure, calm, m_isAnswer);
    }

    TrialRun shrink(TrialRun smallest, std::size_t check, std::int64_t maxWork)
    {
        for (bool hasShrunk = true; std::exchange(hasShrunk, false);) {
            visitSimplerSchedules(Schedule(smallest.schedule), [&](Schedule simpler) {
                if (m_runner.work() > maxWork || m_wasStopped || m_skipsFurtherRuns)
                    return true;
                // A shorter schedule gives a program no fewer jobs of its own.
                if (m_runner.traits().hasOwnJobs && simpler.size() < smallest.schedule.size())
                    return false;
                TrialRun trial = tryOn(std::move(simpler));
                // A program that counts on its number of jobs would fail for another reason.
                hasShrunk =
                    !trial.checks[check].passed && !m_wasStopped
                    && trial.facts.report.firstUnknownPath.empty()
                           == smallest.facts.report.firstUnknownPath.empty()
                    && trial.timeline.exchanges.empty() == smallest.timeline.exchanges.empty();
                if (hasShrunk)
                    smallest = std::move(trial);
                return hasShrunk;
            });
        }
        return smallest;
    }

    /// Whether the fault comes and goes with a seed that decides nothing but the threads' switches.
    bool dependsOnSwitches(const TrialRun &trial, std::size_t check)
    {
        constexpr int kOtherSeeds = 4;
        const Scenario scenario = m_runner.scenarioOf(trial.schedule);
        if (!trial.facts.report.usesThreads || !isPlain(trial) || m_skipsFurtherRuns
            || scenario.server.dropRate > 0 || scenario.server.errorRate > 0
            || scenario.program.value().mentions("random"))
            return false;
        Schedule other = trial.schedule;
        for (other.seed = 2; other.seed < 2 + kOtherSeeds; ++other.seed) {
            if (failedIfBlocking(m_runner.run(other)).checks[check].passed)
                return true;
        }
        return false;
    }

    Counterexample explain(const TrialRun &trial, std::size_t check)
    {
        constexpr qsizetype kMaxLinesNamed = 3;
        Scenario scenario = m_runner.scenarioOf(trial.schedule);
        scenario.name = Tr::tr("Where %1 goes wrong")
                            .arg(QString::fromStdString(scenario.program.value().name))
                            .toStdString();
        QString detail = trial.checks[check].detail;
        const bool hasLostJobs =
            std::ssize(trial.timeline.exchanges) < trial.task.jobs || m_runner.traits().hasOwnJobs;
        // Where tasks are left waiting would only lead away from a cause that is known.
        if (check == 0 && !m_skipsFurtherRuns && !m_verdict.mistake
            && (trial.timeline.ending == Ending::Hung
                || (trial.timeline.ending == Ending::Exited && hasLostJobs))) {
            QStringList lines;
            for (const int line : m_runner.linesLeftWaiting(trial.schedule))
                lines << Tr::tr("line %1").arg(line);
            if (!lines.isEmpty())
                detail += Tr::tr(", with tasks still waiting at %1")
                              .arg(lines.mid(0, kMaxLinesNamed).join(Tr::tr(" and ")));
        }
        scenario.description =
            describeFault(trial, check, detail, dependsOnSwitches(trial, check)).toStdString();
        return {scenario, trial.checks[check].at};
    }

    TrialOptions m_options;
    bool m_isAnswer;
    ScheduleRunner m_runner;
    ProgramVerdict m_verdict;
    TriedCases m_tried;
    std::vector<std::vector<TrialRun>> m_firstFailures; ///< For each check.
    double m_fraction = 0;
    bool m_stopsAtError = false;
    bool m_skipsFollowUps = false;
    bool m_wasStopped = false;
    bool m_skipsFurtherRuns = false; ///< They would be slow, or fail in the same way.
};

} // namespace

QString noteText(const protocol::Note &note)
{
    const QString text = printable(QString::fromStdString(note.text));
    return note.line > 0 ? Tr::tr("Note, line %1: %2").arg(QString::number(note.line), text)
                         : Tr::tr("Note: %1").arg(text);
}

ProgramVerdict tryProgram(const Program &program, const GradedTask &task,
                          const TrialOptions &options, const Progress &progress)
{
    return ProgramTrials(options, progress, nullptr).run(program, task);
}

ProgramVerdict tryAnswer(const Program &program, const std::vector<std::filesystem::path> &imports,
                         const GradedTask &task, const Progress &progress)
{
    const FreshFolder folder(program, imports);
    ProgramVerdict verdict = ProgramTrials({}, progress, &folder).run(program, task);
    // A disk that something else has filled meanwhile is not the program's fault.
    if (!verdict.passed()) {
        folder.clean();
        checkTemporaryFolder();
    }
    return verdict;
}

} // namespace qs
