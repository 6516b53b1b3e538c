#include "diagnoses.h"

#include "format.h"

namespace qs {
namespace {

using namespace Qt::StringLiterals;

bool usesItsLimit(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (run.limitVariable().isEmpty())
        return run.program.mentions("QUEUESCOPE_LIMIT");
    const QString use = wordPattern(run.limitVariable()) + uR"((?!\s*(:\s*\w+\s*)?=[^=]))"_s;
    return std::ranges::any_of(
        outline.findAnywhere(use, outline.all()), [&](const CodeMatch &each) {
            const CodeCall *host = outline.callAround(each.at);
            return host == nullptr || !matches(host->callee, uR"(^(print$|console\.))"_s);
        });
}

/// Where the number stands in the place of a limit.
std::optional<qsizetype> placeOfLimit(const FaultyRun &run, int value)
{
    const Outline &outline = run.outline;
    const QString figure = uR"((?<![\w.])%1(?![\w.]))"_s.arg(value);
    for (auto step = run.path().rbegin(); step != run.path().rend(); ++step) {
        for (const Repetition &repetition : run.repetitionsOf(*step)) {
            if (run.waitIn(repetition, *step))
                continue;
            if (const auto written = outline.findAnywhere(figure, repetition.head);
                !written.empty())
                return written.front().at;
        }
    }
    const std::vector<CodeMatch> named = outline.findAnywhere(
        uR"((?i)\b(?!\w*(retr|attempt|tries))\w*(limit|concurren|parallel|worker|semaphore|pool|slots)"
        uR"(|permits|free|active|busy|running|flight)\w*(\.length|\.size|\))?\s*([=:(<]|>=)\s*)"_s
            + figure,
        outline.all());
    if (!named.empty())
        return named.front().at;
    // As in `worker(); worker(); worker();`.
    for (const PathStep &step : run.path()) {
        const CodeBlock *function = outline.functionAt(step.at);
        if (function != nullptr && std::ssize(outline.usesOf(*function)) == value)
            return outline.usesOf(*function).front();
    }
    return std::nullopt;
}

/// A test of whether a slot is free.
struct SlotCheck
{
    const CodeBlock *block;
    QString counter;
    QString claim; ///< A pattern for the statement that takes the slot.
};

// A test that is off by one is a fault of its own, and so is none of these.
std::optional<SlotCheck> slotCheckIn(const FaultyRun &run, const CodeBlock &block)
{
    if (block.kind != CodeBlock::Kind::If && block.kind != CodeBlock::Kind::Loop)
        return std::nullopt;
    const Outline &outline = run.outline;
    const QString counter = uR"(([\w$#]+)(?:\.length|\.size|\))?\s*)"_s;
    for (const CodeMatch &test :
         outline.findAll(counter + uR"((?:>=|<|===?)\s*([\w$#.]+))"_s, block.head())) {
        const qsizetype end = test.at + test.captured[0].size();
        if (run.mentionsLimit({end - test.captured[2].size(), end})) {
            return SlotCheck{
                &block, test.captured[1],
                uR"(\+\+(this\.)?%1|%1\s*(\+\+|\+=|=[^=\n]*\+|\.(add|push|append)\())"_s.arg(
                    wordPattern(test.captured[1]))};
        }
    }
    if (const auto test = outline.find(counter + uR"((?:>|<=|===?)\s*0\b)"_s, block.head())) {
        return SlotCheck{&block, test->captured[1],
                         uR"(--(this\.)?%1|%1\s*(--|-=))"_s.arg(wordPattern(test->captured[1]))};
    }
    return std::nullopt;
}

QString checkThenActText(const FaultyRun &run, const SlotCheck &check, const QString &gap,
                         const QString &advice)
{
    return Tr::tr("The slot is claimed here, but %2 was checked at line %1, %3. Meanwhile another "
                  "job can take the same slot. %4")
        .arg(QString::number(run.outline.lineOf(check.block->whole.begin)), asCode(check.counter),
             gap, advice);
}

std::optional<Mistake> claimAfterWait(const FaultyRun &run, const SlotCheck &check,
                                      const CodeMatch &claim)
{
    const Outline &outline = run.outline;
    const CodeBlock &block = *check.block;
    // A loop checks again after each wait that is inside it.
    const bool checksAgain = block.kind == CodeBlock::Kind::Loop && !block.body.holds(claim.at);
    const CodeSpan between{checksAgain ? block.whole.end : block.body.begin, claim.at};
    for (const CodeMatch &wait : outline.findAll(uR"(\bawait\b|\.wait\(|\bsleep\()"_s, between)) {
        const QString line = QString::number(outline.lineOf(wait.at));
        const bool waitsForSlot = block.body.holds(wait.at) && !block.body.holds(claim.at);
        // A branch that waits and then leaves does not lead to the claim.
        if (waitsForSlot && outline.find(uR"(\b(return|continue)\b)"_s, block.body))
            continue;
        return run.mistakeAt(
            claim.at, "check_then_act",
            checkThenActText(
                run, check, Tr::tr("before the wait at line %1").arg(line),
                waitsForSlot ? Tr::tr("After a wait, check again, or have the slot handed over.")
                             : Tr::tr("Check and claim with no wait between them.")));
    }
    const CodeBlock *lock = outline.blockAround(block.whole.begin, CodeBlock::Kind::With);
    if (!run.report.usesThreads || (lock != nullptr && lock->body.holds(claim.at))
        || outline.find(uR"(\.acquire\()"_s, {outline.scopeAt(claim.at).begin, block.whole.begin}))
        return std::nullopt;
    return run.mistakeAt(
        claim.at, "check_then_act",
        checkThenActText(run, check, Tr::tr("and threads can switch in between"),
                         Tr::tr("Hold one lock over both the check and the claim.")));
}

/// The check only arranges for another function to claim the slot later.
std::optional<Mistake> claimInLaterCall(const FaultyRun &run, const SlotCheck &check)
{
    const Outline &outline = run.outline;
    for (const CodeBlock &function : outline.blocks()) {
        if (function.kind != CodeBlock::Kind::Function || !run.isOnPath(&function))
            continue;
        const std::optional<CodeMatch> claim = outline.find(check.claim, function.body);
        std::vector<qsizetype> uses = outline.usesOf(function);
        uses.push_back(function.whole.begin);
        const auto use =
            std::ranges::find_if(uses, [&](qsizetype at) { return check.block->body.holds(at); });
        if (!claim || use == uses.end())
            continue;
        const CodeSpan before{function.body.begin, claim->at};
        const CodeCall *host = outline.callAround(*use);
        const bool isLater =
            outline.find(u"\\bawait\\b"_s, before)
            || (host != nullptr
                && matches(host->name, u"^(setTimeout|setImmediate|then|create_task|Thread)$"_s));
        if (isLater
            && !outline.has(uR"(\b(if|while)\b.*)"_s + wordPattern(check.counter), before)) {
            return run.mistakeAt(
                claim->at, "check_then_act",
                checkThenActText(run, check, Tr::tr("some time earlier"),
                                 Tr::tr("Check and claim with no wait between them.")));
        }
    }
    return std::nullopt;
}

/// Whether anything in the span may be meant to hold a job back.
bool mayHoldBack(const FaultyRun &run, CodeSpan span)
{
    const Outline &outline = run.outline;
    if (run.mentionsLimit(span)
        || outline.has(uR"((?i)sem|acquire|lock\b|pool|busy|active|running|\brace\b|new Promise)"_s,
                       span))
        return true;
    return std::ranges::any_of(outline.callsIn(span), [&](const CodeCall *call) {
        return call->use == CodeCall::Use::Awaited && call->whole.end <= span.end
               && !run.isPause(*call);
    });
}

std::optional<Mistake> startsAllAtOnce(const FaultyRun &run, const PathStep &step)
{
    const QString count = Tr::tr("%1 are in flight at once, with a limit of %2")
                              .arg(formatCount(peakInFlight(run.attempts)), formatCount(run.limit));
    const QString host = step.host != nullptr ? step.host->name : QString();
    const QString advice = Tr::tr("Start only as many as the limit, and another when one ends.");
    if (host == u"forEach") {
        return run.mistakeAt(
            step.host->at, "async_for_each",
            Tr::tr("`forEach` does not wait for an `async` function. It starts "
                   "every job, and an `await` inside pauses only that one, so %1. %2")
                .arg(count, advice));
    }
    const bool isGathered =
        run.outline.has(uR"(\b(gather|Promise\.all(Settled)?)\()"_s, run.outline.scopeAt(step.at));
    const QString cause =
        host == u"Thread" ? Tr::tr("Each job gets a thread here, and nothing holds any back")
        : run.outline.isPython()
            ? Tr::tr("Each job becomes a task here, and nothing holds any back")
        : host == u"map" ? Tr::tr("`map` starts every job here, without waiting for any")
                         : Tr::tr("This loop starts every job without waiting for any");
    const QString aside =
        isGathered ? Tr::tr("%1 waits for them, but sets no limit. ")
                         .arg(asCode(run.outline.isPython() ? u"gather"_s : u"Promise.all"_s))
                   : QString();
    return run.mistakeAt(step.at, "no_limit",
                         Tr::tr("%1, so %2. %3%4").arg(cause, count, aside, advice));
}

} // namespace

std::optional<Mistake> findHardCodedLimit(const FaultyRun &run)
{
    // A plain run does not say which limit a program is to keep, unless the program asks.
    const bool isTold = run.symptoms.failsCheck || !run.limitVariable().isEmpty();
    const int own = run.usualPeak;
    if (!isTold || run.report.jobSource != JobSource::Scenario || !run.program.caller.empty()
        || own < 2 || own >= run.usualJobs || usesItsLimit(run)
        || !(own > run.limit ? run.symptoms.exceedsLimit : own < run.limit && run.symptoms.idles))
        return std::nullopt;
    const std::optional<qsizetype> place = placeOfLimit(run, own);
    if (!place)
        return std::nullopt;
    return run.mistakeAt(*place, "hard_coded_limit",
                         Tr::tr("The program always keeps %1 in flight, as is written here, even "
                                "when the limit is %2. Take the number from %3.")
                             .arg(formatCount(own), formatCount(run.limit),
                                  asCode(run.limitVariable().isEmpty() ? u"QUEUESCOPE_LIMIT"_s
                                                                       : run.limitVariable())));
}

std::optional<Mistake> findLimiterPerJob(const FaultyRun &run)
{
    if (!run.keepsNoLimit())
        return std::nullopt;
    const QString making =
        uR"(\b((?:Bounded)?Semaphore|Limiter|pLimit|PQueue|ThreadPoolExecutor)\()"_s;
    std::optional<CodeMatch> made;
    for (const PathStep &step : run.path()) {
        const std::vector<Repetition> around = run.repetitionsOf(step);
        const qsizetype from =
            around.empty() ? run.outline.scopeAt(step.at).begin : around.back().whole.begin;
        if (!made)
            made = run.outline.find(making, {from, step.at});
        // Under Queuescope's caller, it is the caller that repeats the call.
        if (made
            && (!around.empty() || (!run.program.caller.empty() && &step == &run.path().front()))) {
            return run.mistakeAt(
                made->at, "limiter_per_job",
                Tr::tr(
                    "Each job makes a new %1 here, with all its slots free, so no job ever waits "
                    "for another. All the jobs must share one.")
                    .arg(asCode(made->captured[1])));
        }
    }
    return std::nullopt;
}

std::optional<Mistake> findCheckThenAct(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (!run.symptoms.exceedsLimit)
        return std::nullopt;
    for (const CodeBlock &block : outline.blocks()) {
        const std::optional<SlotCheck> check = slotCheckIn(run, block);
        if (!check || outline.has(uR"(^for\b)"_s, block.head()))
            continue;
        const std::optional<CodeMatch> claim =
            outline.find(check->claim, {block.body.begin, outline.scopeAt(block.whole.begin).end});
        if (auto mistake =
                claim ? claimAfterWait(run, *check, *claim) : claimInLaterCall(run, *check))
            return mistake;
    }
    return std::nullopt;
}

std::optional<Mistake> findSlotTakenTwice(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (!run.symptoms.losesJobs || run.hasFailedRequest() || run.report.error)
        return std::nullopt;
    const std::vector<CodeMatch> takes =
        outline.findAnywhere(uR"(\bawait\s+(\w+)\.acquire\()"_s, outline.all());
    if (takes.size() != 2 || takes[0].captured[1] != takes[1].captured[1]
        || outline.functionAt(takes[0].at) == outline.functionAt(takes[1].at))
        return std::nullopt;
    const QString name = takes[0].captured[1];
    if (outline.findAnywhere(wordPattern(name) + uR"(\.release\b)"_s, outline.all()).size() != 1)
        return std::nullopt;
    return run.mistakeAt(takes[0].at, "slot_taken_twice",
                         Tr::tr("A slot of %1 is taken here, and another at line %2, but only one "
                                "is given back. So the slots run out. Let each job take one.")
                             .arg(asCode(name), QString::number(outline.lineOf(takes[1].at))));
}

std::optional<Mistake> findLoopWithoutLimit(const FaultyRun &run)
{
    const Outline &outline = run.outline;
    if (!run.keepsNoLimit()
        || outline.has(uR"((?i)\.acquire\(|\bwith [\w.]*(sem|limit|slot))"_s, outline.all()))
        return std::nullopt;
    for (const PathStep &step : run.path()) {
        const QString host = step.host != nullptr ? step.host->callee : QString();
        const QString plainHost =
            uR"(^$|^map$|\.(map|forEach|push|append|add|from|all|allSettled|then)$|(Thread|task|future|gather|wait_for)$)"_s;
        if (!matches(host, plainHost) || matches(host, u"(?i)pool|exec|limit|queue"_s))
            return std::nullopt;
        for (const Repetition &repetition : run.repetitionsOf(step)) {
            if (run.waitIn(repetition, step))
                continue;
            // `forEach` over a batch is at fault however the batch is cut.
            const bool isHeldBack =
                !host.endsWith(u"forEach")
                && (mayHoldBack(run, repetition.whole) || run.repetitionsOf(step).size() > 1);
            return isHeldBack ? std::nullopt : startsAllAtOnce(run, step);
        }
        if (mayHoldBack(run, {outline.scopeAt(step.at).begin, step.at}))
            return std::nullopt;
    }
    return std::nullopt;
}

} // namespace qs
