#include "verdict.h"

#include "caller_checks.h"
#include "demand_checks.h"
#include "exercise_checks.h"
#include "format.h"
#include "limiter_checks.h"
#include "outcome_checks.h"
#include "program_checks.h"

#include <algorithm>
#include <functional>

namespace qs {
namespace {

struct RuleRow
{
    const char *name;
    bool applies;
    QString text;
    std::function<Finding(const GradedTask &, const Timeline &)> check;
};

QString textOfSlotsRule(const GradedTask &task)
{
    constexpr Time kNextToNothing = std::chrono::milliseconds(10);
    const Time allowance = task.idleAllowance.value_or(kIdleAllowance);
    return task.demand == Demand::Retries ? Tr::tr("No first attempt waits for another job")
           : allowance <= kNextToNothing
               ? Tr::tr("No slot stays unused while a job waits")
               : Tr::tr("No slot stays unused for %1 while a job waits").arg(formatTime(allowance));
}

std::vector<RuleRow> rowsOfOutcome(const GradedTask &task)
{
    const int refusals = allowedRefusals(task);
    return {
        {"ends", true, Tr::tr("It ends, even if a request is never answered"),
         [](const GradedTask &each, const Timeline &timeline) {
             const Finding hanging = checkNoneLeftHanging(each, timeline);
             return hanging.passed ? checkEnds(each, timeline) : hanging;
         }},
        {"few_over_capacity", true,
         Tr::tr("At most %1 requests find the server full (503)").arg(refusals),
         checkFewOverCapacity},
        {"few_over_rate", true, Tr::tr("At most %1 requests come too often (429)").arg(refusals),
         checkFewOverRate},
        {"few_attempts", true,
         Tr::tr("No job is sent more than %1 times").arg(kMaxAttemptsOfOutcome), checkFewAttempts},
        {"all_succeed", true, Tr::tr("Each of %1 jobs succeeds").arg(task.jobs), checkAllSucceed},
        {"in_time", true, Tr::tr("All within %1").arg(formatTime(task.deadline)), checkInTime}};
}

std::vector<RuleRow> rowsOfLimiter(const GradedTask &task)
{
    const bool retries = task.demand == Demand::Retries;
    const bool hasRate = task.demand == Demand::Rate;
    const bool hasLimit = task.demand != Demand::Caller;
    // A caller sees for itself what these two read in the output.
    const bool trustsOutput = task.callers.empty();
    return {{"ends", !hasLimit, Tr::tr("It ends, and without an error"), checkEnds},
            {"all_requested", hasLimit,
             task.allows(LimiterPolicy::Retries) ? Tr::tr("Each job is sent, and awaited")
                                                 : Tr::tr("Each job is sent once, and awaited"),
             checkAllRequested},
            {"limit_kept", hasLimit && !retries,
             task.variesLimit ? Tr::tr("Never more than the limit at once, whatever the limit is")
                              : Tr::tr("Never more than %1 at once").arg(task.limit),
             checkLimitOfExercise},
            {"slots_busy", hasLimit && !hasRate, textOfSlotsRule(task), checkSlotsOfExercise},
            {"rate_kept", hasRate,
             Tr::tr("At most %1 starts in any %2")
                 .arg(formatCount(task.rate.count), formatTime(task.rate.per)),
             checkRateKept},
            {"rate_used", hasRate, Tr::tr("Not much slower than that, while a slot is free"),
             checkRateUsed},
            {"retried", retries, Tr::tr("A failure is retried, up to %1 times").arg(task.retries),
             checkRetried},
            {"backs_off", retries, Tr::tr("The waits between attempts grow"), checkBacksOff},
            {"jittered", retries, Tr::tr("The waits differ from job to job"), checkJittered},
            {"few_held", trustsOutput && task.demand == Demand::ReadAhead,
             task.variesLimit
                 ? Tr::tr("At most 2 × limit + 1 jobs are read and not yet answered")
                 : Tr::tr("At most %1 jobs are read and not yet answered").arg(task.mostHeld()),
             checkFewHeld},
            {"pool_kept", trustsOutput && task.demand == Demand::Pool,
             task.variesLimit
                 ? Tr::tr("No more connections than the limit, each for one job at a time")
                 : Tr::tr("At most %1 connections, each for one job at a time").arg(task.limit),
             checkPoolKept},
            {"results_kept", task.hasResults, Tr::tr("Each caller gets its own result or error"),
             checkResultsKept},
            {"order_kept", task.ordered,
             task.hasResults ? Tr::tr("The results are in order")
                             : Tr::tr("The answers are printed in order"),
             checkOrderKept}};
}

/// The rules that apply to the task, in the order in which they are shown.
std::vector<RuleRow> ruleTable(const GradedTask &task)
{
    std::vector<RuleRow> rows =
        task.demand == Demand::Outcome ? rowsOfOutcome(task) : rowsOfLimiter(task);
    std::erase_if(rows, [](const RuleRow &row) { return !row.applies; });
    // These name a cause, so they are explained before the rules that show its effects.
    auto place = rows.begin();
    for (const CallerRule &rule : task.callerRules) {
        place = rows.insert(place + 1,
                            {rule.name, true, rule.text, std::bind_front(checkCallerRule, rule)});
    }
    return rows;
}

} // namespace

std::vector<Rule> rulesOf(const GradedTask &task)
{
    std::vector<Rule> rules;
    for (const RuleRow &row : ruleTable(task))
        rules.push_back({row.name, row.text});
    return rules;
}

std::vector<Check> judge(const GradedTask &task, const Timeline &timeline)
{
    std::vector<Check> checks;
    for (const RuleRow &row : ruleTable(task)) {
        Finding finding = row.check(task, timeline);
        // What the caller has kept the program from doing is not the program's fault.
        if (wasEndedByCaller(task, timeline) && !finding.passed && finding.at >= timeline.end
            && std::ranges::count(task.callerRules, row.name, &CallerRule::name) == 0)
            finding = {.passed = true, .wasTested = false};
        checks.push_back({row.name, finding.passed, finding.detail, finding.at, finding.wasTested});
    }
    return checks;
}

bool allPassed(const std::vector<Check> &checks)
{
    return std::ranges::all_of(checks, &Check::passed);
}

} // namespace qs
