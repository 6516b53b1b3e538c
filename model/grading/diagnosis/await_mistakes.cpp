#include "diagnoses.h"

#include "format.h"

namespace qs {
namespace {

using namespace Qt::StringLiterals;
using CallUse = CodeCall::Use;

constexpr auto kMissingAwait = "missing_await";

QString promiseWord(const FaultyRun &run)
{
    return run.outline.isPython() ? Tr::tr("coroutine") : Tr::tr("promise");
}

std::optional<Mistake> resultNotAwaited(const FaultyRun &run, const CodeCall &call)
{
    return run.mistakeAt(
        call.at, kMissingAwait,
        call.variable.isEmpty()
            ? Tr::tr("%1 gives a %2, which is used here as if it were the result. The result is "
                     "there only once the call has been awaited.")
                  .arg(asCode(call), promiseWord(run))
            : Tr::tr("%1 is not awaited, so %2 holds a %3, and not the result. Wait for the result "
                     "with `await` before you use it.")
                  .arg(asCode(call), asCode(call.variable), promiseWord(run)));
}

/// The places at which the variable that holds the call's result is used before anything awaits it.
std::vector<CodeMatch> usesBeforeAwait(const Outline &outline, const CodeCall &call)
{
    if (call.use != CallUse::Assigned || call.isContinued)
        return {};
    const QString name = wordPattern(call.variable);
    CodeSpan rest{call.whole.end, outline.scopeAt(call.at).end};
    if (const auto awaited = outline.find(uR"(\bawait\s+)"_s + name + uR"((?!\s*\.))"_s, rest))
        rest.end = awaited->at;
    return outline.findAnywhere(name + uR"((?:\.(\w+)(\s*=[^=])?)?)"_s, rest);
}

bool isUsedOnLine(const Outline &outline, const CodeCall &call, int line)
{
    if (call.use == CallUse::Awaited || call.use == CallUse::Returned)
        return false;
    if (call.use == CallUse::AsValue)
        return outline.lineOf(call.at) == line;
    return std::ranges::any_of(usesBeforeAwait(outline, call), [&](const CodeMatch &use) {
        return outline.lineOf(use.at) == line;
    });
}

std::optional<Mistake> coroutineUsedAsValue(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    const int line = run.report.failure.line;
    const QString error = run.errorText();
    if (const auto with = outline.find(uR"((?<!async )\bwith\b)"_s, outline.spanOfLine(line));
        with && matches(error, u"'(Bounded)?Semaphore|'Lock|'Condition|'TaskGroup|async with"_s)
        && matches(error, u"context manager|async with|__enter__"_s)) {
        return run.mistakeAt(with->at, kMissingAwait,
                             Tr::tr("Entering this block may have to wait, which a plain `with` "
                                    "cannot do. In asyncio that takes `async with`."));
    }
    if (!matches(error, u"await wasn't used|^(Type|Attribute)Error: .*('coroutine'|not coroutine|"
                        u"'_GatheringFuture'|'_(Base)?RequestContextManager')"_s))
        return std::nullopt;
    const CodeCall *suspect = nullptr;
    for (const CodeCall &call : outline.calls()) {
        if (isUsedOnLine(outline, call, line)
            && (outline.givesPromise(call)
                || (suspect == nullptr && matches(call.callee, uR"(\.(get|post|json|text)$)"_s))))
            suspect = &call;
    }
    if (suspect != nullptr)
        return resultNotAwaited(run, *suspect);
    return run.mistakeOnLine(line, kMissingAwait,
                             Tr::tr("A coroutine is used here as if it were its result. The call "
                                    "that made it lacks an `await`."));
}

/// Whether it reads a field that only a response has, and that the program has not set itself.
bool readsResponseField(const Outline &outline, const CodeCall &call)
{
    const QString field = u"^(status|ok|json|text|headers|body)\\b"_s;
    if (call.use == CallUse::AsValue) {
        return outline.code()[call.whole.end] != u'.'
               || outline.has(field, {call.whole.end + 1, outline.code().size()});
    }
    // After any other use, the name may be that of the response, as in `r.then((r) => r.ok)`.
    const std::vector<CodeMatch> uses = usesBeforeAwait(outline, call);
    return !uses.empty() && uses.front().captured.size() == 2
           && matches(uses.front().captured[1], field)
           && outline.functionAt(uses.front().at) == outline.functionAt(call.at);
}

/// Or handed to something that may await it.
bool isAwaitedLater(const Outline &outline, const CodeCall &call)
{
    const QString use = wordPattern(call.variable) + uR"(\s*(\.(then|finally)\b)?(\.)?)"_s;
    return std::ranges::any_of(
        outline.findAnywhere(use, {call.whole.end, outline.scopeAt(call.at).end}),
        [&](const CodeMatch &each) {
            const CodeCall *host = outline.callAround(each.at);
            const bool isHandedOn =
                matches(outline.code().wordBefore(each.at), u"^(await|return)$"_s)
                || (host != nullptr && !host->callee.startsWith(u"console."));
            return !each.captured.value(1).isEmpty()
                   || (isHandedOn && each.captured.value(3).isEmpty());
        });
}

/// Whether it waits until a slot or a turn is free.
bool isGate(const FaultyRun &run, const CodeCall &call)
{
    const CodeBlock *own = run.outline.definitionOf(call);
    if (run.isPause(call) || (own != nullptr && run.isOnPath(own)))
        return false;
    const CodeSpan text = own != nullptr ? own->body : call.whole;
    return matches(call.name, u"(?i)acquire|slot|permit|borrow|turn$|throttle|^wait"_s)
           || run.outline.has(uR"(\bnew Promise\b[^;]*\.push\b)"_s, text)
           || (own != nullptr && run.mentionsLimit(text)
               && run.outline.has(u"\\bawait\\b"_s, text));
}

/// Whether the fault is one that this pause would have prevented.
bool missesPause(const FaultyRun &run, const CodeCall &pause)
{
    const CodeBlock *loop = run.outline.blockAround(pause.at, CodeBlock::Kind::Loop);
    return run.symptoms.doesNotPause
           || (run.report.hitBound && loop != nullptr
               && !run.outline.find(u"\\bawait\\b"_s, loop->whole));
}

std::optional<Mistake> pauseNotAwaited(const FaultyRun &run, const CodeCall &call)
{
    return run.mistakeAt(
        call.at, kMissingAwait,
        Tr::tr("%1 is not awaited, so there is no pause: the program goes straight "
               "on. It only gives a %2, and it is `await` that waits.")
            .arg(asCode(call), promiseWord(run)));
}

std::optional<Mistake> gateNotAwaited(const FaultyRun &run, const CodeCall &call)
{
    return run.mistakeAt(call.at, kMissingAwait,
                         Tr::tr("%1 is not awaited, so a job goes straight on, and does not wait "
                                "its turn. It only gives a %2, and it is `await` that waits.")
                             .arg(asCode(call), promiseWord(run)));
}

std::optional<Mistake> coroutineNotRun(const FaultyRun &run, const CodeCall &call)
{
    if (call.use == CallUse::Assigned || call.use == CallUse::AsValue)
        return resultNotAwaited(run, call);
    if (run.isPause(call))
        return pauseNotAwaited(run, call);
    if (isGate(run, call))
        return gateNotAwaited(run, call);
    const CodeBlock *function = run.outline.functionAt(call.at);
    const QString advice =
        function == nullptr ? Tr::tr("Outside any function, it is `asyncio.run` that runs one.")
        : call.use != CallUse::Passed
            ? Tr::tr("It runs when you `await` it, or make a task of it.")
            : Tr::tr("Several run side by side when you `await` them with `asyncio.gather`.");
    return run.mistakeAt(call.at, kMissingAwait,
                         Tr::tr("%1 never runs: the call only makes a coroutine, and nothing "
                                "awaits it. %2")
                             .arg(asCode(call), advice));
}

bool isCombinator(const CodeCall &call)
{
    return matches(call.callee, uR"(^(Promise\.(all|allSettled|race|any)|(asyncio\.)?gather)$)"_s);
}

/// As in `if (send(id))`, of an async function.
bool isTestedForTruth(const Outline &outline, const CodeCall &call)
{
    const CodeBlock *callee = outline.definitionOf(call);
    const CodeSpan line = outline.spanOfLine(outline.lineOf(call.whole.begin));
    return callee != nullptr && callee->isAsync
           && outline.has(uR"(\b(if|while)\s*\([\s!]*$)"_s, {line.begin, call.whole.begin})
           && outline.code()[outline.code().next(call.whole.end)] == u')';
}

/// Its function is started once for each slot; or it is async, and is started several times.
bool isInWorker(const FaultyRun &run, RequestPath::const_iterator step)
{
    const CodeBlock *function = run.outline.functionAt(step->at);
    const bool isAsync = function != nullptr && run.outline.givesPromise(*function);
    return std::any_of(step + 1, run.path().end(), [&](const PathStep &outer) {
        const std::vector<Repetition> around = run.repetitionsOf(outer);
        return !around.empty() && (isAsync || run.mentionsLimit(around.front().head));
    });
}

/// Whether the program takes the return of the step's function for the end of the job.
bool isWaitedForOutside(const FaultyRun &run, RequestPath::const_iterator step)
{
    const auto outer = step + 1;
    if (outer == run.path().end())
        return false;
    if (outer->call == nullptr)
        return outer->host != nullptr && run.repetitionsOf(*outer).empty()
               && run.mentionsLimit({outer->host->whole.begin, outer->host->arguments.begin});
    return outer->call->use == CallUse::Awaited || outer->call->isContinued;
}

} // namespace

std::optional<Mistake> findAwaitOutsideAsync(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    const QString error = run.errorText();
    if (!matches(error, outline.isPython() ? u"^SyntaxError: .*(await|async).* outside"_s
                                           : u"^SyntaxError|await is not defined"_s))
        return std::nullopt;
    const int line = run.report.failure.line;
    const CodeSpan place =
        line > 0 && !error.contains(u"comprehension") ? outline.spanOfLine(line) : outline.all();
    for (const CodeMatch &word :
         outline.findAnywhere(uR"((?<![\w$.])(await|async with|async for)\b)"_s, place)) {
        const CodeBlock *function = outline.functionAt(word.at);
        if (function != nullptr ? function->isAsync
                                : !outline.isPython() && !matches(error, u"await"_s))
            continue;
        const QString keyword = asCode(word.captured[1]);
        const CodeCall *host =
            function != nullptr ? outline.callAround(function->whole.begin) : nullptr;
        QString text;
        if (function == nullptr) {
            text =
                (outline.isPython()
                     ? Tr::tr("%1 works only inside an `async def`, and this one is outside any "
                              "function. Move it into one, and start that with `asyncio.run`.")
                     : Tr::tr("%1 works only inside an `async` function, and this one is outside "
                              "any function. Move it into one, and call that."))
                    .arg(keyword);
        } else if (host != nullptr && host->name == u"forEach") {
            text = Tr::tr("%1 works only inside an `async` function, and the one that `forEach` is "
                          "given is not. Even if it were, `forEach` would not wait for it; a `for` "
                          "loop can.")
                       .arg(keyword);
        } else {
            text = Tr::tr("%1 works only inside an `async` function, and %2, which begins at line "
                          "%3, is not one. Make it `async`, and remember that whoever calls it "
                          "must then wait for it too.")
                       .arg(keyword,
                            function->name.isEmpty() ? Tr::tr("the function around it")
                                                     : asCode(function->name),
                            QString::number(outline.lineOf(function->whole.begin)));
        }
        return run.mistakeAt(word.at, "await_outside_async", text);
    }
    return std::nullopt;
}

std::optional<Mistake> findPromiseUsedAsValue(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (outline.isPython())
        return coroutineUsedAsValue(run);
    const bool hasSlipped = run.errorText().startsWith(u"TypeError")
                            && run.report.error == protocol::Error::Kind::Mistake;
    const QString output = QString::fromUtf8(run.output);
    const bool printsPromise = matches(output, uR"(\[object Promise\]|Promise \{)"_s);
    const bool printsNothing = matches(output, uR"(\b(undefined|NaN|is not a function)\b)"_s);
    for (const CodeCall &call : outline.calls()) {
        if (!outline.givesPromise(call) || call.isContinued)
            continue;
        if (hasSlipped && isUsedOnLine(outline, call, run.report.failure.line)
            && (call.use == CallUse::AsValue || !isAwaitedLater(outline, call)))
            return resultNotAwaited(run, call);
        if (isTestedForTruth(outline, call)
            && (run.symptoms.failsCheck || run.report.error || run.hasFailedRequest())) {
            return run.mistakeAt(
                call.at, kMissingAwait,
                Tr::tr("%1 is not awaited, so this tests its promise, which always counts as true. "
                       "It is `await` that waits, and gives the result.")
                    .arg(asCode(call)));
        }
        if (!run.isOnPath(outline.functionAt(call.at)))
            continue;
        const CodeCall *host = outline.callAround(call.at);
        const bool isPrinted =
            call.use == CallUse::Passed && host != nullptr && host->callee.startsWith(u"console.");
        const bool isKept = call.use == CallUse::Assigned && !isAwaitedLater(outline, call);
        if (readsResponseField(outline, call) || (printsPromise && isPrinted)
            || (printsPromise && isKept)
            || (printsNothing && isKept && outline.isDropped(call)
                && !usesBeforeAwait(outline, call).empty()))
            return resultNotAwaited(run, call);
    }
    return std::nullopt;
}

std::optional<Mistake> findUnawaitedInFaultyFunction(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    const QString fault = QString::fromStdString(run.report.wrongResult);
    for (const CodeCall &call : outline.calls()) {
        const CodeBlock *function = outline.functionAt(call.at);
        if (fault.isEmpty() || function == nullptr || function->name.isEmpty() || call.isContinued
            || !outline.givesPromise(call) || !matches(fault, u'`' + wordPattern(function->name)))
            continue;
        if (outline.isDropped(call) && run.isPause(call))
            return pauseNotAwaited(run, call);
        if (outline.isDropped(call) && isGate(run, call))
            return gateNotAwaited(run, call);
        const bool isKept = call.use == CallUse::Assigned && !isAwaitedLater(outline, call);
        const bool isReturned =
            outline.isPython() && function->isAsync && call.use == CallUse::Returned;
        if ((isKept || isReturned) && fault.contains(promiseWord(run)))
            return resultNotAwaited(run, call);
    }
    return std::nullopt;
}

std::optional<Mistake> findCoroutineNeverRun(const FaultyRun &run)
{
    const Symptoms &symptoms = run.symptoms;
    // An error or a cancellation also leaves coroutines that have not begun.
    const bool hasNoOtherCause = !run.hasFailedRequest() && !run.report.error
                                 && run.report.leftOpen.empty() && !run.report.stoppedAt;
    for (const protocol::Note &note : run.report.evidence.unawaited) {
        const QString name = QString::fromStdString(note.text);
        const std::vector<const CodeCall *> calls =
            run.outline.callsIn(run.outline.spanOfLine(note.line));
        const auto found = std::ranges::find(calls, name, &CodeCall::name);
        if (found == calls.end()) {
            const std::vector<CodeMatch> passed = run.outline.findAnywhere(
                uR"((target\s*=|submit\(|map\()\s*)"_s + wordPattern(name), run.outline.all());
            if (passed.size() != 1 || !hasNoOtherCause || !symptoms.losesJobs)
                continue;
            return run.mistakeAt(passed.front().at, kMissingAwait,
                                 Tr::tr("%1 is `async`, so calling it only makes a coroutine, and "
                                        "nothing awaits that. It runs only when it is awaited, or "
                                        "made a task, in an event loop.")
                                     .arg(asCode(name)));
        }
        const CodeCall &call = **found;
        if (call.use == CallUse::Awaited)
            continue;
        const bool isPause = run.isPause(call);
        const bool fits = !symptoms.failsCheck || (isPause && missesPause(run, call))
                          || (!isPause && (symptoms.losesJobs || !symptoms.idles));
        const bool isSure =
            run.outline.isDropped(call) || call.use == CallUse::AsValue
            || (call.use == CallUse::Returned && (symptoms.exceedsLimit || symptoms.failsCheck)
                && !run.report.error)
            || (hasNoOtherCause && (symptoms.losesJobs || symptoms.hasWrongResults));
        if (!fits || !isSure)
            continue;
        return coroutineNotRun(run, call);
    }
    return std::nullopt;
}

std::optional<Mistake> findUnawaitedWait(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    for (const CodeCall &call : outline.calls()) {
        if (outline.isPython() || !outline.givesPromise(call) || !outline.isDropped(call))
            continue;
        const CodeBlock *function = outline.functionAt(call.at);
        if (run.isPause(call) && missesPause(run, call))
            return pauseNotAwaited(run, call);
        if ((run.keepsNoLimit() || (run.symptoms.doesNotPause && run.symptoms.failsCheck))
            && run.isOnPath(function) && isGate(run, call))
            return gateNotAwaited(run, call);
    }
    return std::nullopt;
}

std::optional<Mistake> findUnawaitedRequest(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (outline.isPython() || !run.keepsNoLimit())
        return std::nullopt;
    for (auto step = run.path().begin(); step != run.path().end(); ++step) {
        const CodeSpan scope = outline.scopeAt(step->at);
        const std::vector<Repetition> around = run.repetitionsOf(*step);
        const CodeSpan after{step->at, around.empty() ? scope.end : around.front().whole.end};
        const std::vector<CodeMatch> releases = releasesIn(outline, after);
        // `finally` does not wait for a promise that is returned.
        const bool leavesTooSoon =
            step->call != nullptr && step->call->use == CallUse::Returned
            && !step->call->isContinued && !releases.empty()
            && outline.blockAround(releases.front().at, CodeBlock::Kind::Finally) != nullptr;
        if (step->call == nullptr || !outline.givesPromise(*step->call)
            || !(leavesTooSoon || outline.isDropped(*step->call))) {
            // A job that frees its own slot needs nobody to wait for it.
            if (!releases.empty())
                break;
            continue;
        }
        const QString call = asCode(*step->call);
        if (!releases.empty()
            && outline.functionAt(releases.front().at) == outline.functionAt(step->at)) {
            // A promise that is kept, and named again before the release, is to be awaited there.
            const QString &kept = step->call->variable;
            const std::optional<CodeMatch> named =
                kept.isEmpty()
                    ? std::nullopt
                    : outline.find(uR"((?m)^[ \t]*\K%1[ \t]*;?[ \t]*$)"_s.arg(wordPattern(kept)),
                                   {step->call->whole.end, releases.front().at});
            return run.mistakeAt(
                named ? named->at : step->at, kMissingAwait,
                Tr::tr("%1 is not awaited, so line %2 frees the slot while the request is still in "
                       "flight. Wait for the answer first.")
                    .arg(named ? asCode(kept) : call,
                         QString::number(outline.lineOf(releases.front().at))));
        }
        if (around.empty() ? isWaitedForOutside(run, step) : isInWorker(run, step)) {
            return run.mistakeAt(
                step->at, kMissingAwait,
                Tr::tr("%1 is not awaited, so the program goes on to the next job while this one "
                       "is still in flight. The call only starts the work; it is `await` that "
                       "waits for it.")
                    .arg(call));
        }
        break;
    }
    return std::nullopt;
}

std::optional<Mistake> findUnawaitedTasks(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    const Symptoms &symptoms = run.symptoms;
    const bool endsEarly =
        symptoms.losesJobs && !symptoms.neverEnds && run.report.exit && !run.hasFailedRequest()
        && (!run.report.leftOpen.empty() || (outline.isPython() && run.attempts.empty()));
    for (const CodeCall &call : outline.calls()) {
        if (!outline.isDropped(call))
            continue;
        const bool isInLoop = outline.blockAround(call.at, CodeBlock::Kind::Loop) != nullptr;
        const bool goesOn =
            !outline.callsIn({call.whole.end, outline.scopeAt(call.at).end}).empty();
        const auto step = std::ranges::find(run.path(), &call, &PathStep::host);
        const bool isMap = step != run.path().end() && step->call == nullptr
                           && matches(call.name, u"^(map|forEach)$"_s) && !outline.isPython();
        const bool isMissed =
            outline.isPython() ? endsEarly : goesOn && (endsEarly || symptoms.hasWrongResults);
        if (isCombinator(call) && (isMissed || (isInLoop && run.keepsNoLimit()))) {
            return run.mistakeAt(
                call.at, kMissingAwait,
                (outline.isPython() && endsEarly
                     ? Tr::tr("%1 is not awaited, so the program reaches its end at once, and "
                              "cancels the jobs. It is `await` that waits for them.")
                     : Tr::tr("%1 is not awaited, so the program goes on before those jobs have "
                              "their answers. It is `await` that waits for them."))
                    .arg(asCode(call)));
        }
        if (isMap && isMissed && !symptoms.exceedsLimit) {
            return run.mistakeAt(
                call.at, call.name == u"forEach" ? "async_for_each" : kMissingAwait,
                Tr::tr("%1 does not wait for an `async` function, so the lines after it run before "
                       "any job has its answer. Keep the promises, and wait for all of them.")
                    .arg(asCode(call.name)));
        }
    }
    if (!outline.isPython() || !endsEarly)
        return std::nullopt;
    for (const CodeCall &call : outline.calls()) {
        const CodeSpan rest{call.whole.end, outline.scopeAt(call.at).end};
        if (matches(call.callee, uR"(^(asyncio\.|loop\.)?(create_task|ensure_future)$)"_s)
            && !outline.has(
                uR"(\b(gather|wait|as_completed|join)\(|\bawait\s+\w+\s*(\n|$|\]|for\b)|\breturn\b)"_s,
                rest)
            && call.use != CallUse::Awaited && call.use != CallUse::Returned
            && std::ranges::count(run.path(), &call, &PathStep::host) > 0) {
            return run.mistakeAt(call.at, kMissingAwait,
                                 Tr::tr("Nothing waits for the tasks that are started here, so the "
                                        "program reaches its end, and cancels them. Keep them, and "
                                        "wait for all of them."));
        }
    }
    return std::nullopt;
}

std::optional<Mistake> findFunctionNeverCalled(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (run.report.hasRequested || !run.report.exit || !run.symptoms.losesJobs
        || !run.program.mentions("QUEUESCOPE_URL"))
        return std::nullopt;
    // Outwards from each request, to a function that nothing uses. The last is likeliest the main.
    const CodeBlock *unused = nullptr;
    for (const CodeMatch &request : outline.findAnywhere(
             uR"(\b(fetch|urlopen|(requests|session|client|axios)\.\w+)\()"_s, outline.all())) {
        std::set<const CodeBlock *> seen;
        for (const CodeBlock *function = outline.functionAt(request.at);
             function != nullptr && seen.insert(function).second;) {
            const std::vector<qsizetype> uses = function->name.isEmpty()
                                                    ? std::vector{function->whole.begin}
                                                    : outline.usesOf(*function);
            if (uses.empty() && !function->isMethod)
                unused = std::max(unused, function);
            function = uses.size() == 1 ? outline.functionAt(uses.front()) : nullptr;
        }
    }
    // If the file does call something of its own, the fault may well lie there.
    const auto startsWork = [&](const CodeCall &call) {
        return outline.functionAt(call.at) == nullptr && outline.definitionOf(call) != nullptr;
    };
    if (unused == nullptr || std::ranges::any_of(outline.calls(), startsWork))
        return std::nullopt;
    return run.mistakeAt(
        unused->whole.begin, "never_called",
        (outline.isPython() && unused->isAsync
             ? Tr::tr("%1 is defined here, but nothing runs it, so no job is sent. An `async def` "
                      "is started by `asyncio.run`, or awaited by another.")
             : Tr::tr("%1 is defined here, but nothing calls it, so no job is sent. A function "
                      "runs only when it is called."))
            .arg(asCode(unused->name)));
}

} // namespace qs
