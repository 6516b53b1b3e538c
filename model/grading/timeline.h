#pragma once

#include "settings.h"
#include "status.h"
#include "timebase.h"

#include <QByteArray>
#include <QString>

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

/// All that was seen of a graded command. Time 0 is its first request.
struct Timeline
{
    std::vector<Exchange> exchanges; ///< In order of start.
    std::vector<MachinePause> pauses;
    QByteArray output;
    Ending ending = Ending::Exited;
    int exitCode = 0;
    Time end{};
    bool isOfProgram = false;            ///< It ran in virtual time.
    QString failure = {};                ///< For `Failed`.
    std::vector<PrintedLine> lines = {}; ///< The output of a program, with its times.
};

} // namespace qs
