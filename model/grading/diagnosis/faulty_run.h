#pragma once

#include "mistake.h"
#include "outline.h"
#include "timeline.h"

namespace qs {

/// What has gone wrong in a run, as a check would find it.
struct Symptoms
{
    bool losesJobs = false; ///< Some are never sent, or are left in flight.
    bool neverEnds = false;
    bool endsAtError = false; ///< That of a request, which its task forbids.
    bool exceedsLimit = false;
    bool idles = false;
    bool doesNotPause = false; ///< It sends too fast, or retries at once.
    bool hasWrongResults = false;
    bool mustNotBlock = false; ///< It has blocked its event loop, which its task forbids.
    bool failsCheck = false;   ///< Any, and not only those above. A plain run has none.
};

/// A run of a program, and what other runs have shown of it.
struct ObservedRun
{
    Program program; ///< With its caller, if it had one.
    int limit = kUnlimited;
    int jobs = 0;
    std::vector<Exchange> attempts = {};
    ProgramReport report = {};
    QByteArray output = {};
    Symptoms symptoms = {};
    /// For each of the program's numbers, that of the stage. Empty if they are the same.
    std::vector<JobId> stageNumbers = {};

    // Of a run with all the jobs and no errors, if there was one; otherwise of this one.
    int usualLimit = limit;
    int usualPeak = 0;
    int usualJobs = 0;
    bool usuallyEnds = true;
};

/// One link of the chain of calls that has led to a request.
struct PathStep
{
    qsizetype at = 0;
    const CodeCall *call = nullptr;    ///< Null if a function is passed there, and not called.
    const CodeCall *host = nullptr;    ///< That has it among its arguments.
    const CodeBlock *callee = nullptr; ///< The function that the step before is in.
};

/// From the request outwards.
using RequestPath = std::vector<PathStep>;

/// A loop, a comprehension, or a call such as `map`, that repeats a step.
struct Repetition
{
    CodeSpan whole;
    CodeSpan head;
    const CodeBlock *loop = nullptr; ///< Null for a call.
};

/// A run beside the outline of its program. Each diagnosis is a function of this.
class FaultyRun : public ObservedRun
{
public:
    explicit FaultyRun(ObservedRun run);

    /// The stack of the job's first request; and beyond its task, as far as the text allows only
    /// one way. Empty if the request has no known line.
    RequestPath pathOf(int job) const;
    /// That of the first request that went over the limit, or else of the last job to start.
    const RequestPath &path() const { return m_path; }
    /// Innermost first.
    std::vector<Repetition> repetitionsOf(const PathStep &step) const;
    /// Where the loop waits for the step before it goes round again.
    std::optional<qsizetype> waitIn(const Repetition &repetition, const PathStep &step) const;
    /// That of any job.
    bool isOnPath(const CodeBlock *function) const { return m_senders.contains(function); }

    /// It is further over its limit than a slip in counting would take it.
    bool keepsNoLimit() const;
    bool hasFailedRequest() const;
    bool isPause(const CodeCall &call) const;
    /// The name under which the program keeps `QUEUESCOPE_LIMIT`, if any.
    const QString &limitVariable() const { return m_limitVariable; }
    /// That variable, or another name for a limit.
    bool mentionsLimit(CodeSpan span) const;

    /// `job 3`
    QString nameOf(int job) const;
    QString errorText() const { return QString::fromStdString(report.failure.words); }
    /// Nothing if that is not in the user's own text.
    std::optional<Mistake> mistakeAt(qsizetype at, const char *kind, const QString &text) const;
    std::optional<Mistake> mistakeOnLine(int line, const char *kind, const QString &text) const;

    const Outline outline;

private:
    std::vector<int> stackOf(int job) const;
    std::optional<PathStep> stepOnLine(int line, const CodeBlock *callee) const;
    std::optional<PathStep> stepBeyond(const CodeBlock &function,
                                       const std::vector<int> &lines) const;
    PathStep stepAt(qsizetype at, const CodeBlock *callee) const;

    QString m_limitVariable;
    RequestPath m_path;
    std::set<const CodeBlock *> m_senders;
};

/// The most that were in flight when one of them started, from that time on.
int peakInFlight(const std::vector<Exchange> &attempts, Time from = {});

/// In backticks, and safe to show.
QString asCode(const QString &code);
/// `` `send()` ``
QString asCode(const CodeCall &call);

} // namespace qs
