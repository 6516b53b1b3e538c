#include "faulty_run.h"

#include "finding.h"
#include "format.h"

#include <QRegularExpression>

#include <span>

namespace qs {
namespace {

using namespace Qt::StringLiterals;

/// Reading an outline takes more than linear time, and no beginner's program is so long.
constexpr std::size_t kMaxOutlinedBytes = 40'000;

QString textToOutline(const Program &program)
{
    return program.source.size() > kMaxOutlinedBytes ? QString()
                                                     : QString::fromStdString(program.source);
}

/// For each attempt, how many were in flight once it had started.
std::vector<int> countsInFlight(const std::vector<Exchange> &attempts)
{
    std::vector<int> counts;
    std::multiset<Time> ends;
    for (const Exchange &attempt : attempts) {
        ends.erase(ends.begin(), ends.upper_bound(attempt.start));
        ends.insert(std::max(attempt.end, attempt.start + Time(1)));
        counts.push_back(static_cast<int>(ends.size()));
    }
    return counts;
}

} // namespace

int peakInFlight(const std::vector<Exchange> &attempts, Time from)
{
    int peak = 0;
    for (std::size_t index = 0; const int count : countsInFlight(attempts)) {
        if (attempts[index++].start >= from)
            peak = std::max(peak, count);
    }
    return peak;
}

QString asCode(const QString &code)
{
    constexpr qsizetype kMaxLength = 60;
    return u'`' + printable(code.simplified().left(kMaxLength)).remove(u'`') + u'`';
}

QString asCode(const CodeCall &call)
{
    return asCode((matches(call.callee, uR"(^[\w$#.]+$)"_s) ? call.callee : call.name) + u"()"_s);
}

FaultyRun::FaultyRun(ObservedRun run)
    : ObservedRun(std::move(run)), outline(textToOutline(program), program.language())
{
    static const QRegularExpression reading(
        uR"((\w+)\s*(?::\s*\w+\s*)?=\s*(?:\+|(?:Number|parseInt|int)\()?\s*(?:process\.env|os\.))"
        uR"([\w.(\[\x22']*QUEUESCOPE_LIMIT)"_s);
    m_limitVariable = reading.match(textToOutline(program)).captured(1);
    std::erase_if(attempts, [](const Exchange &attempt) { return attempt.job == 0; });

    const std::vector<int> counts = countsInFlight(attempts);
    const auto over = std::ranges::find_if(counts, [this](int count) { return count > limit; });
    if (over != counts.end())
        m_path = pathOf(attempts[over - counts.begin()].job);
    else if (!attempts.empty())
        m_path = pathOf(std::ranges::max(attempts, {}, &Exchange::job).job);
    if (m_path.empty() && !attempts.empty())
        m_path = pathOf(attempts.front().job);
    std::set<std::vector<int>> stacks;
    for (const Exchange &attempt :
         std::span(attempts).first(std::min(attempts.size(), report.evidence.requests.size()))) {
        if (!stacks.insert(stackOf(attempt.job)).second)
            continue;
        for (const PathStep &step : pathOf(attempt.job))
            m_senders.insert(outline.functionAt(step.at));
    }
}

bool FaultyRun::keepsNoLimit() const
{
    return symptoms.exceedsLimit && usualPeak > usualLimit
           && usualPeak - usualLimit >= std::min(usualJobs - usualLimit, 2);
}

bool FaultyRun::hasFailedRequest() const
{
    return std::ranges::any_of(attempts, [](const Exchange &attempt) {
        return attempt.status == Status::Dropped
               || (attempt.wasAnswered() && !isSuccess(attempt.status));
    });
}

std::vector<int> FaultyRun::stackOf(int job) const
{
    const std::vector<RequestStack> &stacks = report.evidence.requests;
    const auto index = static_cast<std::size_t>(
        report.jobSource == JobSource::Scenario
            ? std::ranges::find(stacks, job, &RequestStack::job) - stacks.begin()
            : std::ranges::find(attempts, job, &Exchange::job) - attempts.begin());
    std::vector<int> lines = index < stacks.size() ? stacks[index].lines : std::vector<int>();
    std::erase_if(lines, [this](int line) { return line > program.lineCount(); });
    return lines;
}

PathStep FaultyRun::stepAt(qsizetype at, const CodeBlock *callee) const
{
    const std::vector<const CodeCall *> calls = outline.callsIn({at, at + 1});
    return {at, calls.empty() ? nullptr : calls.front(), outline.callAround(at), callee};
}

// A stack gives lines and no columns, so this takes the call that is likeliest to send.
std::optional<PathStep> FaultyRun::stepOnLine(int line, const CodeBlock *callee) const
{
    const auto rank = [&](const CodeCall *call) {
        if (callee != nullptr && callee->body.holds(call->at))
            return 0;
        if (matches(call->name, u"^(fetch|urlopen|axios|got|ky)$"_s))
            return 5;
        if (matches(call->callee, uR"(\.(get|post|put|request)$)"_s))
            return 4;
        if (matches(call->name, u"^(then|catch|finally|next|print|log|String|Number|str|int)$"_s))
            return 1;
        return call->callee == call->name && call->name != u"Promise" ? 3 : 2;
    };
    const std::vector<const CodeCall *> calls = outline.callsIn(outline.spanOfLine(line));
    const auto best = std::ranges::max_element(calls, {}, rank);
    if (best == calls.end() || rank(*best) == 0)
        return std::nullopt;
    return stepAt((*best)->at, callee);
}

std::optional<PathStep> FaultyRun::stepBeyond(const CodeBlock &function,
                                              const std::vector<int> &lines) const
{
    if (function.name.isEmpty())
        return PathStep{function.whole.begin, nullptr, outline.callAround(function.whole.begin),
                        &function};
    const std::vector<qsizetype> uses = outline.usesOf(function);
    for (const int line : lines) {
        const auto use =
            std::ranges::find(uses, line, [this](qsizetype at) { return outline.lineOf(at); });
        if (use != uses.end())
            return stepAt(*use, &function);
    }
    return uses.size() == 1 ? std::optional(stepAt(uses.front(), &function)) : std::nullopt;
}

RequestPath FaultyRun::pathOf(int job) const
{
    const std::vector<int> lines = stackOf(job);
    RequestPath path;
    std::set<const CodeBlock *> seen;
    auto step = lines.empty() ? std::nullopt : stepOnLine(lines.front(), nullptr);
    while (step && seen.insert(outline.functionAt(step->at)).second) {
        path.push_back(*step);
        const CodeBlock *function = outline.functionAt(step->at);
        step = function != nullptr ? stepBeyond(*function, lines) : std::nullopt;
    }
    return path;
}

std::vector<Repetition> FaultyRun::repetitionsOf(const PathStep &step) const
{
    std::vector<Repetition> found;
    if (step.call == nullptr && step.host != nullptr
        && matches(step.host->callee, uR"((^|\.)(map|flatMap|forEach)$|^Array\.from$)"_s))
        found.push_back({step.host->whole, {step.host->whole.begin, step.at}});
    for (const auto kind : {CodeBlock::Kind::Comprehension, CodeBlock::Kind::Loop}) {
        for (const CodeBlock *loop : outline.blocksAround(step.at, kind)) {
            if (loop->body.holds(step.at)) {
                found.push_back({loop->whole,
                                 kind == CodeBlock::Kind::Loop ? loop->head() : loop->whole, loop});
            }
        }
    }
    return found;
}

std::optional<qsizetype> FaultyRun::waitIn(const Repetition &repetition, const PathStep &step) const
{
    if (repetition.loop == nullptr)
        return std::nullopt;
    const CodeSpan body = repetition.loop->body;
    const CodeCall *outermost = nullptr;
    for (const CodeCall *call = step.call != nullptr ? step.call : step.host;
         call != nullptr && body.holds(call->at); call = outline.callAround(call->at)) {
        if (call->use == CodeCall::Use::Awaited)
            return step.at;
        outermost = call;
    }
    // In Python, a call that gives no coroutine has done its work when it returns.
    if (outline.isPython() && step.call != nullptr && !outline.givesPromise(*step.call)
        && (step.host == nullptr || !matches(step.host->name, u"task|future|append"_s)))
        return step.at;
    QString later = uR"(\.(join|result)\(\))"_s;
    if (outermost != nullptr && !outermost->variable.isEmpty())
        later += uR"(|\bawait\s+)"_s + wordPattern(outermost->variable);
    const std::optional<CodeMatch> wait = outline.find(later, {step.at, body.end});
    return wait ? std::optional(wait->at) : std::nullopt;
}

bool FaultyRun::isPause(const CodeCall &call) const
{
    const CodeBlock *own = outline.definitionOf(call);
    const QString timer = uR"(\b(setTimeout|sleep)\b)"_s;
    if (own == nullptr)
        return matches(call.name, timer)
               || (call.name == u"Promise" && outline.has(timer, call.whole));
    // One that goes on to do something else may be meant to run by itself.
    return !isOnPath(own) && !outline.has(uR"(\b(for|while)\b)"_s, own->body)
           && outline.has(timer + uR"([^;\n]*[\s;)}]*$)"_s, own->body);
}

bool FaultyRun::mentionsLimit(CodeSpan span) const
{
    return outline.has(u"(?i)limit|concurren|max|slots|free"_s, span)
           || (!m_limitVariable.isEmpty() && outline.has(wordPattern(m_limitVariable), span));
}

QString FaultyRun::nameOf(int job) const
{
    return listJobs(
        {job <= std::ssize(stageNumbers) ? static_cast<int>(number(stageNumbers[job - 1])) : job});
}

std::optional<Mistake> FaultyRun::mistakeAt(qsizetype at, const char *kind,
                                            const QString &text) const
{
    return mistakeOnLine(outline.lineOf(at), kind, text);
}

std::optional<Mistake> FaultyRun::mistakeOnLine(int line, const char *kind,
                                                const QString &text) const
{
    if (line < 0 || line > program.lineCount())
        return std::nullopt;
    return Mistake{kind, line, text.left(1).toUpper() + text.mid(1)};
}

} // namespace qs
