#include "diagnosis.h"

#include "diagnoses.h"
#include "program_jobs.h"
#include "schedule_runner.h"

#include <map>

namespace qs {
namespace {

/// Of a longer run, only what its runtime has reported is looked at.
constexpr std::int64_t kMaxEventsDiagnosed = 200'000;

std::optional<Mistake> mistakeIn(ObservedRun observed)
{
    // One mistake can look like another, so the more particular come first.
    constexpr std::array kDiagnoses{findAwaitOutsideAsync,
                                    findSlipInThread,
                                    findListGivenToGather,
                                    findMissingGlobal,
                                    findBlockingThatFails,
                                    findPromiseUsedAsValue,
                                    findUnawaitedInFaultyFunction,
                                    findCoroutineNeverRun,
                                    findUnawaitedWait,
                                    findBusyLoop,
                                    findUnawaitedTasks,
                                    findFunctionNeverCalled,
                                    findSlotLostToError,
                                    findSlotTakenTwice,
                                    findHardCodedLimit,
                                    findLimiterPerJob,
                                    findUnawaitedRequest,
                                    findCheckThenAct,
                                    findLoopWithoutLimit,
                                    findBatches,
                                    findOneAtATime,
                                    findBlockingThatDelays};
    const FaultyRun run(std::move(observed));
    for (const auto diagnose : kDiagnoses) {
        if (std::optional<Mistake> mistake = diagnose(run))
            return mistake;
    }
    return std::nullopt;
}

bool hasLostJobs(const ObservedRun &run)
{
    std::set<int> sent;
    for (const Exchange &attempt : run.attempts)
        sent.insert(attempt.job);
    sent.erase(0);
    return std::ssize(sent)
               < std::max(run.jobs, run.report.jobSource == JobSource::Scenario ? 0 : run.usualJobs)
           || !run.report.leftOpen.empty();
}

bool isTooHasty(const std::vector<Exchange> &attempts)
{
    std::map<int, Time> ends;
    return std::ranges::any_of(attempts, [&](const Exchange &attempt) {
        const auto [before, isFirst] = ends.try_emplace(attempt.job, attempt.end);
        return attempt.status == Status{429}
               || (!isFirst && std::exchange(before->second, attempt.end) == attempt.start);
    });
}

} // namespace

std::optional<Mistake> diagnoseFailure(const Program &program, const TrialRun &failed,
                                       const TrialRun &calm, bool isExercise)
{
    const auto fails = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(failed.checks, [&](const Check &check) {
            return !check.passed && std::ranges::count(names, check.name) > 0;
        });
    };
    ObservedRun run{.program = program,
                    .limit = failed.task.limit,
                    .jobs = failed.task.jobs,
                    .attempts = failed.timeline.exchanges,
                    .report = failed.facts.report,
                    .output = failed.timeline.output,
                    .usualLimit = calm.task.limit,
                    .usualPeak = calm.peak,
                    .usualJobs = calm.task.jobs,
                    .usuallyEnds = calm.timeline.ending == Ending::Exited};
    run.symptoms = {.losesJobs = fails({"all_requested"}) && hasLostJobs(run),
                    .neverEnds = failed.timeline.ending == Ending::Hung,
                    .endsAtError = fails({"all_requested"})
                                   && !failed.task.allows(LimiterPolicy::Stopping)
                                   && run.report.error == protocol::Error::Kind::Raised,
                    .exceedsLimit = fails({"limit_kept"}),
                    .idles = fails({"slots_busy"}),
                    .doesNotPause = fails({"rate_kept", "backs_off", "jittered"}),
                    .hasWrongResults = fails({"order_kept", "results_kept"}),
                    .mustNotBlock = isExercise,
                    .failsCheck = true};
    return mistakeIn(std::move(run));
}

void RunDiagnoser::record(const Event &event)
{
    if (++m_events > kMaxEventsDiagnosed)
        return;
    m_ledger.record(event);
    if (const auto piece = event.as<Printed>())
        piece->appendTo(m_output);
}

std::optional<Mistake> RunDiagnoser::diagnose(const Scenario &scenario, const ProgramReport &report,
                                              const RunEnd &end) const
{
    if (!scenario.program || scenario.program->choices || end.reason == EndReason::Interrupted)
        return std::nullopt;
    ObservedRun run{.program = *scenario.program,
                    .limit = scenario.client.limit,
                    .report = report,
                    .output = QByteArray::fromStdString(m_output)};
    if (m_events > kMaxEventsDiagnosed || scenario.clients > 1)
        return mistakeIn(std::move(run));

    run.stageNumbers = jobsOfProgram(scenario, 0);
    run.usualJobs = run.jobs = static_cast<int>(run.stageNumbers.size());
    ProgramFacts facts{.report = report, .hasCaller = !run.program.caller.empty()};
    for (const JobId job : run.stageNumbers) {
        facts.arrivals.push_back(indexOf(job) < m_ledger.jobs().size()
                                     ? std::min(m_ledger.jobs()[indexOf(job)].arrive, end.at)
                                     : end.at);
    }
    for (const AttemptRow &attempt : m_ledger.attempts()) {
        const auto job = std::ranges::lower_bound(run.stageNumbers, attempt.id.job);
        if (job != run.stageNumbers.end() && *job == attempt.id.job) {
            run.attempts.push_back({.path = {},
                                    .job = static_cast<int>(job - run.stageNumbers.begin()) + 1,
                                    .start = attempt.start,
                                    .end = attempt.end,
                                    .status = attempt.status});
        }
    }
    const bool isStuck = (end.reason == EndReason::Stalled || end.reason == EndReason::Complete)
                         && (!report.exit || report.exit->isStuck);
    const Timeline timeline{.exchanges = run.attempts,
                            .ending = isStuck ? Ending::Hung : Ending::Exited,
                            .end = end.at,
                            .program = facts};
    const GradedTask task{run.limit, run.jobs};
    // With no more jobs than slots, or with a server that sets the pace, going slowly may be meant.
    const bool hasLimit = report.jobSource == JobSource::Scenario && run.limit < run.jobs;
    const bool mayIdle = scenario.server.rate.isOn() || scenario.network.connections < run.limit;
    run.usualPeak = peakInFlight(run.attempts);
    run.symptoms = {.losesJobs = end.reason != EndReason::StopTime && hasLostJobs(run),
                    .neverEnds = isStuck,
                    .exceedsLimit = hasLimit && run.usualPeak > run.limit,
                    .idles =
                        hasLimit && !mayIdle && !checkSlotsOfProgram(task, timeline, facts).passed,
                    .doesNotPause = isTooHasty(run.attempts)};
    return mistakeIn(std::move(run));
}

} // namespace qs
