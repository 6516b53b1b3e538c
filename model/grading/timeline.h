#pragma once

#include "program_report.h"
#include "scenario.h"
#include "settings.h"
#include "status.h"
#include "timebase.h"

#include <QByteArray>
#include <QString>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace qs {

inline constexpr int kMaxGradedJobs = 100'000;

/// What a lesson may ask of a program besides a limit.
enum class Demand : std::uint8_t {
    None,
    ReadAhead, ///< It prints `read K` for each job, and holds few that are not yet answered.
    Rate,
    Retries, ///< There is no limit, and a failed job is sent again after a backoff with jitter.
    Pool,    ///< It prints `open C` for each connection, and `use C for K` for each job.
    Caller,  ///< There is no limit, and no request fails. The lesson's caller alone judges.
    Outcome, ///< It is told no limit, and must get the jobs of the task's `scene` through in time.
};

/// A slot may stand free for this long, with jobs left and no request coming.
inline constexpr Time kIdleAllowance = std::chrono::seconds(1);

/// What a program may do, unless its task forbids it.
enum class LimiterPolicy : std::uint8_t {
    Retries,
    Timeouts,
    Stopping, ///< At the first error, with that error. A dropped connection may always end it so.
    Polling,
};

/// As in lessons and on the command line, in the order of `LimiterPolicy`.
inline constexpr std::array kPolicyNames{"retries", "timeouts", "stopping", "polling"};

/// What a lesson's own caller checks.
struct CallerRule
{
    const char *name; ///< It lasts as long as the process, as the names of all checks do.
    QString text;

    bool operator==(const CallerRule &) const = default;
};

/// What a limiter is asked to do.
struct GradedTask
{
    int limit = 1;
    int jobs = 1;
    bool ordered = false;
    Demand demand = Demand::None;
    RateSettings rate = {}; ///< For `Rate`.
    int retries = 0;        ///< For `Retries`.
    std::set<LimiterPolicy> forbidden = {};
    bool hasResults = false; ///< Queuescope's own caller gets the tasks' results from the limiter.
    std::map<Language, std::string> callers = {}; ///< Each is a `Program::lessonCaller`.
    std::vector<CallerRule> callerRules = {};
    bool variesLimit = false; ///< Some runs have another limit than `limit`.
    /// For how long a slot may be free while a job waits, if the usual allowance does not apply.
    std::optional<Time> idleAllowance = {};
    int mostRuns = kUnlimited;
    // These two are for `Outcome`.
    std::optional<Scenario> scene = {};
    Time deadline = kNever;

    bool allows(LimiterPolicy policy) const { return !forbidden.contains(policy); }

    /// For `ReadAhead`: those in flight, a buffer as large, and the one in the producer's hand.
    std::int64_t mostHeld() const { return 2 * std::int64_t{limit} + 1; }

    bool operator==(const GradedTask &) const = default;
};

struct PrintedLine
{
    Time at;
    QByteArray text;
};

/// One request of the graded command.
struct Exchange
{
    QByteArray path;
    int job = 0; ///< From 1; 0 if the path is none of the task's.
    Time start{};
    Time end = kNever;
    Status status = Status::None; ///< `Cancelled` if the command did not wait for the answer.
    QByteArray body = {};

    bool wasAnswered() const { return isHttp(status); }
};

enum class Ending : std::uint8_t { Exited, Crashed, Hung, Flooded, Interrupted, Failed };

/// A span in which the grader itself was kept from running, and the command presumably too.
struct MachinePause
{
    Time from;
    Time to;
};

/// What is known of a program in virtual time, besides its requests.
struct ProgramFacts
{
    ProgramReport report;
    QString failure = {};            ///< For `Ending::Failed`.
    std::vector<Time> arrivals = {}; ///< Of the scenario's jobs, in the order of their numbers.
    std::vector<Time> errorsPrinted = {}; ///< Each instant in which it printed what reads as one.
    bool hasCaller = false;               ///< Queuescope's own.
    bool hasThrows = false;               ///< That caller has given it tasks which throw at once.
    /// It was still retrying or polling when the run had to end, so its own end is not known.
    bool wasCutShort = false;

    // These come from earlier runs too.
    Time idleAllowance = kIdleAllowance;
    int fixedLimit = 0;     ///< The most that it has in flight, if that is the same for any limit.
    Time longestBackoff{};  ///< For which it may keep the slot of a job that has failed.
    Time pauseAfterError{}; ///< For which it may then leave any slot free.
    std::int64_t usualRequests = 0; ///< Of its own jobs, in a run without errors.
    bool hasFollowUps = false;      ///< Its own jobs may depend on one another's success.
};

/// All that was seen of a graded command, whose first request is at time 0, or of a program.
struct Timeline
{
    std::vector<Exchange> exchanges; ///< In order of start.
    std::vector<MachinePause> pauses;
    QByteArray output;
    Ending ending = Ending::Exited;
    int exitCode = 0;
    Time end{};
    std::optional<ProgramFacts> program = {};
    std::vector<PrintedLine> lines = {}; ///< The output of a program, with its times.
};

} // namespace qs
