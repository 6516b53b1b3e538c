#include "diagnoses.h"

#include "format.h"

namespace qs {
namespace {

using namespace Qt::StringLiterals;

std::optional<Mistake> blockedLoop(const FaultyRun &run, const protocol::Note &blocked)
{
    const bool isPython = run.outline.isPython();
    const QString pause = isPython
                              ? Tr::tr("A task that awaits `asyncio.sleep` lets the others run.")
                              : Tr::tr("Awaiting a timer lets the others run.");
    if (blocked.text == "clock") {
        return run.mistakeOnLine(
            blocked.line, "busy_loop",
            Tr::tr("This loop watches the clock without ever waiting, so it blocks the event loop: "
                   "until it ends, no other job starts and no answer is handled. %1")
                .arg(pause));
    }
    const auto [what, advice] =
        blocked.text == "sleep"
            ? std::pair(asCode(isPython ? u"time.sleep()"_s : u"Atomics.wait()"_s), pause)
        : blocked.text == "request"
            ? std::pair(Tr::tr("This request"),
                        Tr::tr("Use a client whose requests can be awaited, or give this one a "
                               "thread with `asyncio.to_thread`."))
        : blocked.text == "arrivals"
            ? std::pair(Tr::tr("A plain `for` over `arrivals()`"),
                        Tr::tr("`async for` lets the others run while it waits."))
            : std::pair(Tr::tr("This wait, which is meant for threads,"),
                        Tr::tr("asyncio has a `Semaphore`, an `Event` and a `Queue` of its own, "
                               "which can be awaited."));
    return run.mistakeOnLine(blocked.line, "blocks_loop",
                             Tr::tr("%1 blocks the event loop, and not only this job: until it "
                                    "returns, no other job starts and no answer is handled. %2")
                                 .arg(what, advice));
}

/// A variable that the loop tests and never changes, but that another function does.
QString variableAwaitedBy(const Outline &outline, const CodeBlock &loop)
{
    std::vector<CodeMatch> names;
    for (const CodeMatch &test : outline.findAll(uR"(\b(while|if)\b[^\n{:]*)"_s, loop.whole)) {
        const auto more = outline.findAll(uR"([A-Za-z_$#][\w$]*)"_s,
                                          {test.at, test.at + test.captured[0].size()});
        names.insert(names.end(), more.begin(), more.end());
    }
    QString awaited;
    for (const CodeMatch &name : names) {
        const QString word = wordPattern(name.captured[0]);
        const QString change =
            uR"((\+\+|--)(this\.)?%1|%1\s*(\+\+|--|[-+]?=(?!=)|\.(push|pop|shift|add|delete|append|remove|discard|set|release)\())"_s
                .arg(word);
        if (outline.has(change, loop.body))
            return {};
        const auto isElsewhere = [&](const CodeMatch &each) {
            return outline.functionAt(each.at) != nullptr;
        };
        if (awaited.isEmpty()
            && (std::ranges::any_of(outline.findAnywhere(change, outline.all()), isElsewhere)
                || matches(name.captured[0], u"^(done|locked|is_set|empty|full)$"_s)))
            awaited = name.captured[0];
    }
    return awaited;
}

} // namespace

std::optional<Mistake> findBusyLoop(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    // Threads take turns, so one that spins does not stop the others.
    if (!run.report.ranTooLong || run.report.usesThreads)
        return std::nullopt;
    const int line = run.report.failure.line;
    const CodeSpan place = outline.spanOfLine(line);
    std::vector<std::pair<const CodeBlock *, QString>> suspects;
    for (const CodeBlock &loop : outline.blocks()) {
        // Of optimised code, Node knows only the line at which its function begins.
        const CodeBlock *function = outline.functionAt(loop.whole.begin);
        const CodeSpan reach = outline.isPython()    ? loop.whole
                               : function != nullptr ? function->whole
                                                     : outline.all();
        if (loop.kind != CodeBlock::Kind::Loop
            || (line > 0 && (reach.end <= place.begin || place.end <= reach.begin))
            || outline.find(uR"(\b(yield|await(?!\s+(Promise\.resolve\(\)|null|0|undefined)))\b)"_s,
                            loop.whole))
            continue;
        if (const QString variable = variableAwaitedBy(outline, loop); !variable.isEmpty())
            suspects.emplace_back(&loop, variable);
    }
    if (suspects.size() != 1)
        return std::nullopt;
    return run.mistakeAt(
        suspects.front().first->whole.begin, "busy_loop",
        Tr::tr("This loop waits for %1 to change, but it never lets the event loop run, so no "
               "answer is handled and nothing can change it. Await something that the job which "
               "ends will wake.")
            .arg(asCode(suspects.front().second)));
}

std::optional<Mistake> findBlockingThatFails(const FaultyRun &run)
{
    for (const protocol::Note &blocked : run.report.evidence.blocked) {
        const bool failsHere = (run.report.error || run.report.hitBound)
                               && run.report.error != protocol::Error::Kind::Raised
                               && run.report.failure.line == blocked.line;
        const bool waitsForItself =
            blocked.text == "lock" && run.report.error == protocol::Error::Kind::Deadlock;
        if (run.symptoms.mustNotBlock || failsHere || waitsForItself
            || (blocked.text == "request" && run.symptoms.idles))
            return blockedLoop(run, blocked);
    }
    return std::nullopt;
}

std::optional<Mistake> findBlockingThatDelays(const FaultyRun &run)
{
    for (const protocol::Note &blocked : run.report.evidence.blocked) {
        const bool isShort = blocked.text == "sleep" && run.outline.isPython()
                             && run.report.longestTimer * run.jobs <= kIdleAllowance;
        if (run.symptoms.failsCheck ? run.symptoms.idles && !run.hasFailedRequest() && !isShort
                                    : !run.report.error)
            return blockedLoop(run, blocked);
    }
    return std::nullopt;
}

} // namespace qs
