#include "diagnoses.h"

#include "format.h"

namespace qs {
namespace {

using namespace Qt::StringLiterals;

/// Follows one job's error outwards, through the calls that had led to its request.
class ErrorTrail
{
public:
    ErrorTrail(const FaultyRun &run, const Exchange &failed)
        : m_run(run), m_outline(run.outline), m_job(run.nameOf(failed.job)),
          m_isThrown(failed.status == Status::Dropped || !run.program.caller.empty()),
          m_othersGoOn(run.symptoms.failsCheck || peakInFlight(run.attempts, failed.end) > 0),
          m_path(run.pathOf(failed.job))
    {}

    std::optional<Mistake> follow()
    {
        for (const PathStep &step : m_path) {
            std::optional<Mistake> mistake = followThrough(step);
            if (mistake || m_isHandled)
                return mistake;
        }
        if (m_isThrown && m_run.symptoms.endsAtError) {
            return m_run.mistakeAt(
                m_loopStep.value_or(m_lastWait), "uncaught_error",
                Tr::tr("Nothing catches the error of %1, so it ends the whole program, and not "
                       "only that job. Catch it where that one job is awaited.")
                    .arg(m_job));
        }
        return m_loopStep ? endsWorker(*m_loopStep, false) : std::nullopt;
    }

private:
    std::optional<Mistake> followThrough(const PathStep &step)
    {
        const CodeSpan scope = m_outline.scopeAt(step.at);
        qsizetype at = step.at;
        if (!m_isThrown) {
            const auto test = m_outline.find(
                uR"(\.(ok|status|status_code)\b|raise_for_status|\burlopen\b|\baxios\b)"_s,
                {step.call != nullptr ? step.call->whole.begin : at, scope.end});
            const CodeBlock *branch =
                test ? m_outline.blockAround(test->at, CodeBlock::Kind::If) : nullptr;
            const auto exit =
                branch != nullptr
                    ? m_outline.find(uR"(\b(throw|raise|return|continue)\b)"_s, branch->body)
                    : std::nullopt;
            if (exit && matches(exit->captured[1], u"return|continue"_s)
                && m_outline.has(uR"(!|\bnot\b|>)"_s, branch->head()))
                return skippedByExit(*exit, *branch);
            m_isThrown = (test && test->captured.size() == 1)
                         || (exit && matches(exit->captured[1], u"throw|raise"_s));
            if (!m_isThrown)
                return std::nullopt;
            at = exit ? exit->at : at;
        }
        if (step.call != nullptr && step.call->isContinued)
            return skippedThen(*step.call);
        if (step.call != nullptr && m_run.symptoms.endsAtError && !m_outline.isPython()
            && m_outline.givesPromise(*step.call) && m_outline.isDropped(*step.call)
            && m_outline.blockAround(step.at, CodeBlock::Kind::Try) != nullptr) {
            return m_run.mistakeAt(
                step.at, "missing_await",
                Tr::tr("%1 is not awaited, so the `try` around it is over before %2 fails, and "
                       "catches nothing. Only what is awaited throws its error here.")
                    .arg(asCode(*step.call), m_job));
        }
        if (step.call != nullptr && step.call->use == CodeCall::Use::Awaited)
            m_lastWait = step.at;
        if (step.call != nullptr
            && m_outline.has(uR"(\.catch\()"_s, {step.call->arguments.end, step.call->whole.end})) {
            m_isHandled = true;
            return m_loopStep ? endsWorker(*m_loopStep, false) : std::nullopt;
        }
        return unwind(step, at);
    }

    std::optional<Mistake> unwind(const PathStep &step, qsizetype at)
    {
        const CodeBlock *handler = nullptr;
        const CodeBlock *attempt = nullptr;
        for (const CodeBlock *each : m_outline.blocksAround(at, CodeBlock::Kind::Try)) {
            for (const CodeBlock *clause : m_outline.clausesOf(*each)) {
                if (handler == nullptr && clause->kind == CodeBlock::Kind::Catch) {
                    handler = clause;
                    attempt = each;
                }
                // The slot is given back however the job ends.
                m_isReleased = m_isReleased
                               || (clause->kind != CodeBlock::Kind::Else
                                   && !releasesIn(m_outline, clause->body).empty());
            }
        }
        const bool leaves =
            handler == nullptr
            || m_outline.find(uR"(\b(throw|raise|return|continue|break)\b)"_s, handler->body);
        const qsizetype end =
            leaves ? m_outline.scopeAt(at).end : m_outline.clausesOf(*attempt).back()->whole.end;
        const bool hasEndedProgram = m_run.symptoms.endsAtError;
        if (auto mistake = hasEndedProgram ? std::nullopt : skippedRelease({at, end}, at))
            return mistake;

        const CodeBlock *loop = workerLoopAround(step);
        const bool leavesLoop =
            loop != nullptr && (attempt == nullptr || !loop->body.holds(attempt->whole.begin));
        if (leavesLoop)
            m_loopStep = step.at;
        if (handler == nullptr || m_outline.find(uR"(\b(throw|raise)\b)"_s, handler->body))
            return std::nullopt;
        m_isHandled = true;
        if (hasEndedProgram)
            return std::nullopt;
        if (leavesLoop)
            return endsWorker(handler->whole.begin, true);
        if (const auto exit = m_outline.find(uR"(\b(return|break)\b)"_s, handler->body);
            exit && loop != nullptr && m_othersGoOn) {
            return m_run.mistakeAt(exit->at, "error_ends_worker",
                                   Tr::tr("After the error of %1, this %2 leaves the loop, so the "
                                          "worker ends and its slot is lost. Let it go on to the "
                                          "next job.")
                                       .arg(m_job, asCode(exit->captured[1])));
        }
        return m_loopStep ? endsWorker(*m_loopStep, false) : std::nullopt;
    }

    const CodeBlock *workerLoopAround(const PathStep &step) const
    {
        for (const Repetition &repetition : m_run.repetitionsOf(step)) {
            if (m_run.waitIn(repetition, step)
                && !m_outline.has(u"(?i)retr|attempt|tries"_s, repetition.head))
                return repetition.loop;
        }
        return nullptr;
    }

    std::optional<Mistake> endsWorker(qsizetype at, bool isAtHandler) const
    {
        if (!m_othersGoOn || (!isAtHandler && !m_run.symptoms.failsCheck))
            return std::nullopt;
        return m_run.mistakeAt(
            at, "error_ends_worker",
            isAtHandler
                ? Tr::tr(
                      "The error of %1 is caught here, outside the loop, so that worker never "
                      "takes another job and its slot is lost. Catch it where the loop can go on.")
                      .arg(m_job)
                : Tr::tr("The error of %1 is thrown out of this loop, so that worker never takes "
                         "another job and its slot is lost. Catch it where the loop can go on.")
                      .arg(m_job));
    }

    std::optional<CodeMatch> firstReleaseIn(CodeSpan span) const
    {
        for (const CodeMatch &release : releasesIn(m_outline, span)) {
            if (m_outline.functionAt(release.at) == m_outline.functionAt(span.begin))
                return release;
        }
        return std::nullopt;
    }

    std::optional<Mistake> skippedRelease(CodeSpan skipped, qsizetype at) const
    {
        std::optional<CodeMatch> release = firstReleaseIn(skipped);
        // In a context manager, the error comes out of the `yield`.
        for (const CodeBlock *with : m_outline.blocksAround(at, CodeBlock::Kind::With)) {
            for (const CodeCall *call : m_outline.callsIn(with->head())) {
                const CodeBlock *manager = m_outline.definitionOf(*call);
                const auto yield = manager != nullptr
                                       ? m_outline.find(u"\\byield\\b"_s, manager->body)
                                       : std::nullopt;
                if (!release && yield
                    && m_outline.blockAround(yield->at, CodeBlock::Kind::Try) == nullptr)
                    release = firstReleaseIn({yield->at, manager->body.end});
            }
        }
        if (!release || m_isReleased
            || m_outline.blockAround(release->at, CodeBlock::Kind::Finally) != nullptr)
            return std::nullopt;
        return skips(*release, Tr::tr("The error of %1 jumps past this line").arg(m_job));
    }

    std::optional<Mistake> skippedByExit(const CodeMatch &exit, const CodeBlock &branch)
    {
        m_isHandled = true;
        const auto release = firstReleaseIn({branch.whole.end, m_outline.scopeAt(exit.at).end});
        if (!release || !releasesIn(m_outline, branch.body).empty()
            || m_outline.blockAround(release->at, CodeBlock::Kind::Finally) != nullptr)
            return std::nullopt;
        return skips(*release, Tr::tr("When %1 fails, the %2 at line %3 jumps past this line")
                                   .arg(m_job, asCode(exit.captured[1]),
                                        QString::number(m_outline.lineOf(exit.at))));
    }

    /// A `then` with one function, and with no `catch` before it, runs only after a success.
    std::optional<Mistake> skippedThen(const CodeCall &call)
    {
        m_isHandled = true;
        const CodeBlock *function = m_outline.functionAt(call.at);
        std::optional<CodeMatch> skipped;
        bool isCaught = false;
        for (const CodeCall *link : m_outline.callsIn({call.arguments.end, call.whole.end})) {
            if (link->whole.begin != call.whole.begin)
                continue;
            std::vector<CodeMatch> releases = releasesIn(m_outline, link->arguments);
            if (releases.empty() && function != nullptr && !function->name.isEmpty())
                releases = m_outline.findAnywhere(wordPattern(function->name), link->arguments);
            const bool takesErrors =
                link->name != u"then"
                || m_outline.code().next(
                       m_outline.code().endOfStatement(link->arguments.begin, true) + 1)
                       < link->arguments.end;
            if (!releases.empty() && (takesErrors || isCaught))
                return std::nullopt;
            if (!releases.empty() && !skipped)
                skipped = releases.front();
            isCaught = isCaught || (takesErrors && link->name != u"finally");
        }
        if (!skipped || m_run.report.error)
            return std::nullopt;
        return skips(
            *skipped,
            Tr::tr("`then` runs only after a success. The error of %1 skips this line").arg(m_job));
    }

    std::optional<Mistake> skips(const CodeMatch &release, const QString &cause) const
    {
        return m_run.mistakeAt(
            release.at, "no_finally",
            (release.captured[0].contains(u"task_done")
                 ? Tr::tr("%1, so the queue waits for that job for ever. What must run however a "
                          "job ends belongs in a `finally`.")
                 : Tr::tr("%1, so its slot is never given back. What must run however a job ends "
                          "belongs in a `finally`."))
                .arg(cause));
    }

    const FaultyRun &m_run;
    const Outline &m_outline;
    QString m_job;
    bool
        m_isThrown; ///< An answer with an error status is no exception until the program makes one.
    bool m_othersGoOn; ///< So it has not stopped on purpose.
    RequestPath m_path;
    bool m_isHandled = false;
    bool m_isReleased = false;
    qsizetype m_lastWait = m_path.empty() ? 0 : m_path.front().at;
    std::optional<qsizetype>
        m_loopStep; ///< In the outermost worker's loop that the error has left.
};

} // namespace

std::vector<CodeMatch> releasesIn(const Outline &outline, CodeSpan span)
{
    const QString call =
        uR"((?i:\b(?:release\w*|give_?back|free_?slot|task_done|leave|vacate)\b(?!\s*=)))"_s;
    const QString step = uR"(([\w$#]+)\s*(\+\+|--|[-+]=\s*1\b|\.(?:delete|discard|remove)\())"_s;
    std::vector<CodeMatch> found = outline.findAnywhere(call + u'|' + step, span);
    // A count is of slots only if it also goes the other way.
    std::erase_if(found, [&](const CodeMatch &match) {
        if (match.captured.size() < 3)
            return false;
        const QString name = match.captured[1];
        const bool rises = match.captured[2].startsWith(u'+');
        const bool countsFree = matches(name, u"(?i)free|avail|token|permit|room|slots|left"_s);
        return rises != countsFree
               || !outline.has(
                   wordPattern(name)
                       + (rises ? uR"(\s*(--|-=))"_s : uR"(\s*(\+\+|\+=|\.(add|append)\())"_s),
                   outline.all());
    });
    return found;
}

std::optional<Mistake> findSlotLostToError(const FaultyRun &run)
{
    constexpr int kMaxErrorsFollowed = 20;
    const Symptoms &symptoms = run.symptoms;
    const bool losesSlots =
        (symptoms.losesJobs || symptoms.idles || symptoms.neverEnds)
        && (!run.report.error || run.report.error == protocol::Error::Kind::Deadlock);
    if (!run.usuallyEnds || !(losesSlots || symptoms.endsAtError))
        return std::nullopt;
    std::vector<Exchange> failures;
    std::set<int> seen;
    for (auto attempt = run.attempts.end(); attempt != run.attempts.begin();) {
        --attempt;
        if (seen.insert(attempt->job).second
            && (attempt->status == Status::Dropped
                || (attempt->wasAnswered() && !isSuccess(attempt->status))))
            failures.push_back(*attempt);
    }
    std::ranges::sort(failures, {},
                      [](const Exchange &each) { return std::pair(each.end, each.job); });
    if (symptoms.endsAtError)
        std::ranges::reverse(failures);
    failures.resize(std::min<std::size_t>(failures.size(), kMaxErrorsFollowed));
    for (const Exchange &failed : failures) {
        // A slot that is used again was not lost.
        if (!symptoms.neverEnds
            && peakInFlight(run.attempts, failed.end + Time(1))
                   >= run.limit - run.usualLimit + run.usualPeak)
            continue;
        if (std::optional<Mistake> mistake = ErrorTrail(run, failed).follow())
            return mistake;
    }
    return std::nullopt;
}

} // namespace qs
