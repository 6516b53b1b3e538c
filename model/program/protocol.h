#pragma once

#include "timebase.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

// The messages between the driver and the runtime of a user's program. The two take turns, with one
// line of JSON at a time. Each message is an object whose `type` names it. `messages.js` and
// `_messages.py` in resources/runtime declare the same for the other side.
//
// A program numbers its own jobs and its requests from 1, and its waits from 0. A line number of 0
// means that the line is not known.

namespace qs::protocol {

// From the driver. A line is one `Start` or one `Turn`.

/// Begins a run, and ends the one before it.
struct Start
{
    std::string file;
    std::string source;
    bool runsAlone = false;
    std::string url;
    std::int64_t jobs = 0;
    std::int64_t limit = 0;
    std::uint32_t seed = 0;
    bool marksLines = false; ///< Whether to send `WaitBegin`, `WaitEnd` and `WaitJob`.
    /// How many timers may fire with no request between them, before the run is `Endless`.
    std::int64_t maxQuietTimers = 0;
};

struct Arrive
{
    std::vector<std::int64_t> jobs;
};

struct Reply
{
    std::int64_t request = 0;
    int status = 0; ///< 0 if the connection was dropped.
    std::string body;
    std::optional<std::int64_t> retryAfterSeconds = {};
    /// What the program gets if it draws a random number in response.
    std::optional<double> nextRandom = {};
};

using Input = std::variant<Arrive, Reply>;

/// Moves the program's clock, and lets it run until it is `Idle`.
struct Turn
{
    Time now{};
    std::vector<Input> inputs;
};

using ToRuntime = std::variant<Start, Turn>;

// From the runtime. A line is a list of these, and the last message of a turn is `Idle`.

struct Fetch
{
    std::int64_t request = 0;
    std::int64_t job = 0; ///< 0 if the path is not a number.
    std::string path;
};

struct Abort
{
    std::int64_t request = 0;
    bool timedOut = false;
};

struct Print
{
    std::string text;
    bool isError = false;
};

/// A task waits at a line of the program.
struct WaitBegin
{
    std::uint32_t line = 0;
    bool isRequest = false;
};

struct WaitEnd
{
    std::uint32_t wait = 0;
};

/// The job that a waiting task goes on to request.
struct WaitJob
{
    std::uint32_t wait = 0;
    std::int64_t job = 0; ///< 0 if it requests several.
};

struct Exit
{
    int code = 0;
};

/// An error that the program did not catch.
struct Error
{
    int line = 0;
    std::string text;
};

/// The program tried to use something that virtual time cannot wait for.
struct Unsupported
{
    int line = 0;
    std::string what; ///< Such as `a socket`.
};

/// Timers keep firing without a request.
struct Endless
{
    int line = 0;
    bool timeMoves = false; ///< Otherwise they are all waits of 0 ms.
};

/// The run has left state behind, so the next one needs a new process.
struct NoReuse
{
};

/// The program has nothing more to do at this instant. A runtime also sends it once it is ready.
struct Idle
{
    Time nextTimer = kNever;
    bool keepsAlive = false; ///< Whether any of its timers keeps the program from ending.
};

using FromRuntime = std::variant<Fetch, Abort, Print, WaitBegin, WaitEnd, WaitJob, Exit, Error,
                                 Unsupported, Endless, NoReuse, Idle>;

/// One line of ASCII, with its line break.
std::string encode(const ToRuntime &message);
/// Throws an `InputError` that says what is wrong with a malformed line.
std::vector<FromRuntime> decode(std::string_view line);

} // namespace qs::protocol
