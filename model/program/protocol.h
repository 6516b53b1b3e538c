#pragma once

#include "program.h"
#include "states.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

// The messages between the driver and the runtime of a user's program. The two take turns, with one
// line of JSON at a time. Each message is an object whose `type` names it. Types and fields have
// these names in snake case, and a `Time` is a whole number of microseconds, with `_us` added to
// its name. `messages.js` and `_messages.py` in resources/runtime declare the same.
//
// A program numbers its jobs, its requests and its sleeps from 1, and all else from 0. A line
// number of 0 means that the line is not known.

namespace qs::protocol {

// From the driver. A line is one `Start` or one `Turn`.

/// Begins a run at time 0, and ends the one before it.
struct Start
{
    std::string file = {};
    std::string source = {};
    bool runsAlone = false;
    std::string url = {};
    std::int64_t jobs = 0;
    std::int64_t limit = 0;
    std::uint32_t seed = 0;  ///< Of random numbers, and of the switches between threads.
    bool marksLines = false; ///< Whether to send the messages about waits and steps.
    /// After so many waits of 0 ms within one instant, with no request or input between them, the
    /// program is polling. From then on each such wait takes 1 ms.
    std::int64_t maxZeroWaits = 0;

    /// Instead of a run: load the file unseen, look for a limiter in it, and answer with `Caller`,
    /// or with an `Error` that says why none could be called.
    bool findsCaller = false;
    std::string call = {}; ///< For that: the user's own expression, if any.

    /// The source of a `Caller`. It runs after the file, whose own work is then unseen.
    std::string caller = {};
    /// What the caller also tries: `throws`, `same_step`, `cancels`, or nothing.
    std::string hardCase = {};

    /// If the user is the scheduler, a thread runs a line only when these say so. Only
    /// the choices of threads are sent.
    std::optional<std::vector<SchedulerChoice>> choices = {};
};

struct Arrive
{
    std::vector<std::int64_t> jobs;
};

struct Reply
{
    std::int64_t request = 0;
    int status = 0; ///< 0 if the connection was dropped.
    std::string body = {};
    bool isJson = false;
    std::optional<std::int64_t> retryAfterSeconds = {}; ///< `retry_after_s`
    /// What the program gets if it draws a random number in response.
    std::optional<double> nextRandom = {};
};

using Input = std::variant<Arrive, Reply>;

/// Moves the program's clock to `now`, and lets it run until it is `Idle`.
struct Turn
{
    Time now{};
    /// No input will come before this, so the runtime may go on to timers that are due earlier. It
    /// stops at the end of an instant in which it has sent `Fetch`, `Abort` or `UsesArrivals`, or
    /// by which it has fired 2,000 timers.
    Time until{};
    std::vector<Input> inputs;
    bool wantsTimerLine = false;
};

using ToRuntime = std::variant<Start, Turn>;

// From the runtime. A line is a list of these, and the last message of a turn is `Idle`.

/// The messages that follow are of this later time. A program that blocks may pass `Turn::until`,
/// and then gets its inputs late.
struct Clock
{
    Time now{};
};

/// A whole request has been written.
struct Fetch
{
    std::int64_t request = 0;
    std::int64_t job = 0; ///< The number that is the path, at `Start::url`; otherwise 0.
    std::string path;     ///< With its query, cut to 2,000 characters.
    // These two are sent only if it goes to another address than `Start::url`.
    std::string method = {};
    std::string digest = {}; ///< Of the method, the whole URL and the body.
    Time afterTimer{};       ///< The length of the timer that has led to it, unless that aborted.
};

/// The program has given a request up. One that is merely left open at the end gets no `Abort`.
struct Abort
{
    std::int64_t request = 0;
    bool timedOut = false;
};

/// The program has asked for `queuescope.arrivals()` for the first time.
struct UsesArrivals
{
};

/// The program has started its first thread.
struct UsesThreads
{
};

/// A sleep or a timer of the program's own has run its full time, which was more than 0. It is sent
/// only until the first `Fetch`.
struct Slept
{
    std::int64_t sleep = 0; ///< In the order in which they began; numbers may be skipped.
    Time since{};
    int line = 0; ///< The innermost that is not inside a plain helper such as `sleep(ms)`.
};

struct Print
{
    std::string text;
    bool isError = false;
};

/// Something legal but unwise, such as `polls`. Each kind is sent once for a line in a run.
struct Note
{
    std::string kind;
    int line = 0;
    std::string text;
};

/// A task or a thread waits at a line of the program.
struct WaitBegin
{
    std::uint32_t line = 0;
    bool isRequest = false;
    /// Left out until the program starts a thread. Then the main one is 1, and the others follow.
    std::uint32_t thread = 0;
    /// Left out unless it waits for a sleep that may be sent as `Slept`.
    std::int64_t sleep = 0;
};

struct WaitEnd
{
    std::uint32_t wait = 0;
};

/// The request that a wait is for, or that its task goes on to make. It follows that `Fetch`.
struct WaitRequest
{
    std::uint32_t wait = 0;
    std::int64_t request = 0; ///< 0 if it turns out to lead to several jobs.
};

/// The same for the sleep that its task goes on to. It is sent only until the first `Fetch`.
struct WaitSleep
{
    std::uint32_t wait = 0;
    std::int64_t sleep = 0;
};

struct TaskBegin
{
    std::string name;
    std::uint32_t thread = 0; ///< Left out unless it is one.
};

/// A step lasts from a task's `running` to its next move.
struct TaskMove
{
    std::uint32_t task = 0;
    TaskState state = TaskState::Ready;
    std::uint32_t line = 0;
    std::string own = {}; ///< Its local variables, such as `job = 2`. It may be left out.
};

struct TaskRequest
{
    std::uint32_t task = 0;
    std::int64_t request = 0;
};

/// A variable is a counter, or is about to change for the first time. No other is sent.
struct VariableFound
{
    std::string name;
    std::string value;
    std::uint32_t sinceStep = 0;
};

struct VariableSet
{
    std::uint32_t variable = 0;
    /// Empty while it does not exist; `null` once it has turned out to exist more than once.
    std::optional<std::string> value;
};

/// No more is sent of tasks and variables.
struct StepsCut
{
};

struct Exit
{
    int code = 0;
    /// Nothing is left to happen, but a top-level `await` or the `Caller` still waits.
    bool isStuck = false;
};

/// It ends the run.
struct Error
{
    enum class Kind : std::uint8_t {
        /// `raised`: uncaught, and thrown on purpose by the program, or by a failed request.
        Raised,
        /// `mistake`: uncaught, and of the kind that a slip gives, such as a `TypeError`.
        Mistake,
        /// `cannot_run`: bad syntax, or a module or a tool that is missing.
        CannotRun,
        /// `deadlock`: no thread can go on. The text says who holds what, and who waits for it.
        Deadlock,
    };

    int line = 0;
    std::string text;
    Kind kind = Kind::Mistake;
};

/// The program tried to use something that virtual time cannot wait for.
struct Unsupported
{
    int line = 0;
    std::string what; ///< Such as `a server`.
};

/// The answer to `Start::findsCaller`.
struct Caller
{
    std::string call;   ///< Such as `asyncPool(limit, items, task)`. It is a valid `Start::call`.
    std::string source; ///< Its first line follows the file's last.
    bool takesItems = false;                 ///< One call has all the jobs, so none can come later.
    bool givesResults = false;               ///< The caller has results to check.
    std::vector<std::string> hardCases = {}; ///< Those that it can try.
    std::vector<std::string> otherCalls = {}; ///< Of what else limits in the file, if it guessed.
};

/// From a `Caller`: the limiter has not given it a task's own result or error.
struct WrongResult
{
    std::string text; ///< A clause, such as `job 3 got the result of job 2`.
};

/// From a `Caller` that takes items: the limiter has ended with the error of one of its tasks.
struct Stopped
{
};

/// The run has left state behind, so the next one needs a new process.
struct NoReuse
{
};

/// The program has nothing more to do at this instant. A runtime also sends it once it is ready.
struct Idle
{
    Time nextTimer = kNever; ///< `null` for none.
    bool keepsAlive = false; ///< Whether any of its timers keeps the program from ending.
    // These three may be left out if they are 0.
    std::int64_t timersFired = 0; ///< In this turn, with waits of 0 ms.
    Time longestTimer{};          ///< That was set in this turn, timeouts too.
    int timerLine = 0; ///< If it is wanted: that of a timer which has fired in this turn.
};

using FromRuntime = std::variant<Clock, Fetch, Abort, UsesArrivals, UsesThreads, Slept, Print, Note,
                                 WaitBegin, WaitEnd, WaitRequest, WaitSleep, TaskBegin, TaskMove,
                                 TaskRequest, VariableFound, VariableSet, StepsCut, Exit, Error,
                                 Unsupported, Caller, WrongResult, Stopped, NoReuse, Idle>;

/// One line of ASCII, with its line break.
std::string encode(const ToRuntime &message);
/// Throws an `InputError` that says what is wrong with a malformed line.
std::vector<FromRuntime> decode(std::string_view line);

} // namespace qs::protocol
