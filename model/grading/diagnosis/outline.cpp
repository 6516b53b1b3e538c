#include "outline.h"

#include <QRegularExpression>

namespace qs {

using namespace Qt::StringLiterals;

bool matches(const QString &text, const QString &pattern)
{
    return text.contains(QRegularExpression(pattern));
}

QString wordPattern(const QString &name)
{
    return uR"((?<![\w$]))"_s + QRegularExpression::escape(name) + uR"((?![\w$]))"_s;
}

Outline::Outline(const QString &source, Language language)
    : m_isPython(language == Language::Python), m_code(source, language),
      m_blocks(blocksOf(m_code, language)), m_functions(source.size())
{
    for (qsizetype at = source.indexOf(u'\n'); at >= 0; at = source.indexOf(u'\n', at + 1))
        m_lineStarts.push_back(at + 1);
    for (const CodeBlock &block : m_blocks) {
        const qsizetype end = std::min(block.body.end, source.size());
        if (block.kind == CodeBlock::Kind::Function && block.body.begin < end)
            std::fill(m_functions.begin() + block.body.begin, m_functions.begin() + end, &block);
    }
    readCalls();
    findPromiseFunctions();
}

void Outline::readCalls()
{
    static const QRegularExpression opening(uR"((?<![\w$#])([\w$#]+)(?:<[\w$, \[\]]*>)?\()"_s);
    static const QRegularExpression keyword(
        u"^(if|elif|for|while|switch|catch|except|with|function|async|await|return|in|of|and|or|"
        u"not)$"_s);
    static const QRegularExpression sequel(uR"(\G\s*\.(then|catch|finally)\()"_s);
    for (const auto &match : opening.globalMatch(m_code.text())) {
        const qsizetype at = match.capturedStart();
        const auto isDefinedHere = [&](const CodeBlock &block) {
            return block.head().holds(at) && block.name == match.capturedView(1)
                   && (block.kind == CodeBlock::Kind::Function
                       || block.kind == CodeBlock::Kind::Class);
        };
        const bool isMember = m_code[at - 1] == u'.' && m_code[at - 2] != u'.';
        if ((!isMember && match.captured(1).contains(keyword))
            || std::ranges::any_of(m_blocks, isDefinedHere))
            continue;
        qsizetype begin = at;
        while (m_code[begin - 1] == u'.' && m_code[begin - 2] != u'.') {
            begin = m_code.previous(begin - (m_code[begin - 2] == u'?' ? 2 : 1)) + 1;
            while (m_code.partnerOf(begin - 1) < begin - 1)
                begin = m_code.partnerOf(begin - 1);
            begin = m_code.startOfWord(begin);
        }
        const qsizetype close = m_code.partnerOf(match.capturedEnd() - 1);
        CodeCall call{match.captured(1),
                      textOf({begin, match.capturedEnd(1)}).simplified(),
                      at,
                      {match.capturedEnd(), std::max(close, match.capturedEnd())},
                      {begin, close + 1}};
        if (m_code.wordBefore(begin) == u"new")
            call.whole.begin = m_code.startOfWord(m_code.previous(begin) + 1);
        for (auto next = sequel.match(m_code.text(), call.whole.end); next.hasMatch();
             next = sequel.match(m_code.text(), call.whole.end)) {
            call.isContinued = call.isContinued || next.capturedView(1) != u"catch";
            call.whole.end = m_code.partnerOf(next.capturedEnd() - 1) + 1;
        }
        readUse(call);
        m_calls.push_back(std::move(call));
    }
}

void Outline::readUse(CodeCall &call) const
{
    using Use = CodeCall::Use;
    static const QRegularExpression assignment(uR"((?:([\w$]+)\s*(?::[^=;\n]*)?|[}\]]\s*)=$)"_s);
    const qsizetype before = m_code.previous(call.whole.begin);
    const QString word = m_code.wordBefore(call.whole.begin);
    const CodeBlock *function = functionAt(call.at);
    const bool isLast =
        m_code.next(m_code.endOfStatement(call.whole.end, true)) == m_code.next(call.whole.end);
    const auto assigned = assignment.match(textOf({m_lineStarts[lineOf(before) - 1], before + 1}));
    if (m_code[m_code.next(call.whole.end)] == u'.') {
        call.use = Use::AsValue;
    } else if (word == u"await") {
        call.use = Use::Awaited;
    } else if (word == u"return"
               || (function != nullptr && (!m_isPython || textOf(function->head()).startsWith(u'l'))
                   && m_code.next(function->body.begin) == call.whole.begin)) {
        call.use = Use::Returned;
    } else if (isLast && assigned.hasMatch() && m_code[m_code.bracketAround(before)] != u'(') {
        call.variable = assigned.captured(1);
        call.use = !call.variable.isEmpty() ? Use::Assigned
                   : matches(textOf(spanOfLine(lineOf(before))), uR"(\b(const|let|var)\s*[{\[])"_s)
                       ? Use::AsValue
                       : Use::Passed;
    } else if (isLast && (word == u"void" || beginsStatement(call.whole.begin))) {
        call.use = Use::Discarded;
    }
}

bool Outline::beginsStatement(qsizetype at) const
{
    const qsizetype before = m_code.previous(at);
    const QChar bracket = m_code[m_code.bracketAround(at)];
    if (!bracket.isNull() && (m_isPython || bracket != u'{'))
        return false;
    const auto beginsBody = [&](const CodeBlock &block) {
        return m_code.next(block.body.begin) == at;
    };
    return before < 0 || u";{}"_s.contains(m_code[before])
           || std::ranges::any_of(m_blocks, beginsBody)
           || (lineOf(before) < lineOf(at) && m_code.endOfStatement(before + 1) < at);
}

void Outline::findPromiseFunctions()
{
    constexpr int kMaxDepth = 4;
    for (int round = 0; round < kMaxDepth; ++round) {
        for (const CodeCall &call : m_calls) {
            if (call.use == CodeCall::Use::Returned && givesPromise(call))
                m_promiseFunctions.insert(functionAt(call.at));
        }
    }
}

int Outline::lineOf(qsizetype at) const
{
    return std::max(
        1, static_cast<int>(std::ranges::upper_bound(m_lineStarts, at) - m_lineStarts.begin()));
}

CodeSpan Outline::spanOfLine(int line) const
{
    if (line < 1 || line > std::ssize(m_lineStarts))
        return {};
    return {m_lineStarts[line - 1],
            line < std::ssize(m_lineStarts) ? m_lineStarts[line] : m_code.size()};
}

std::vector<CodeMatch> Outline::findAnywhere(const QString &pattern, CodeSpan span) const
{
    std::vector<CodeMatch> found;
    if (span.end <= span.begin)
        return found;
    const QString text = m_code.text().left(span.end);
    for (const auto &match : QRegularExpression(pattern).globalMatch(text, span.begin))
        found.push_back({match.capturedStart(), match.capturedTexts()});
    return found;
}

std::vector<CodeMatch> Outline::findAll(const QString &pattern, CodeSpan span) const
{
    std::vector<CodeMatch> found = findAnywhere(pattern, span);
    std::erase_if(found, [&](const CodeMatch &match) {
        return functionAt(match.at) != functionAt(span.begin);
    });
    return found;
}

std::optional<CodeMatch> Outline::find(const QString &pattern, CodeSpan span) const
{
    const std::vector<CodeMatch> found = findAll(pattern, span);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

const CodeBlock *Outline::functionAt(qsizetype at) const
{
    return all().holds(at) ? m_functions[at] : nullptr;
}

CodeSpan Outline::scopeAt(qsizetype at) const
{
    const CodeBlock *function = functionAt(at);
    return function != nullptr ? function->body : all();
}

std::vector<const CodeBlock *> Outline::blocksAround(qsizetype at, CodeBlock::Kind kind) const
{
    std::vector<const CodeBlock *> found;
    for (auto block = m_blocks.end(); block != m_blocks.begin();) {
        --block;
        if (block->kind == kind && block->whole.holds(at)
            && functionAt(block->whole.begin) == functionAt(at))
            found.push_back(&*block);
    }
    return found;
}

const CodeBlock *Outline::blockAround(qsizetype at, CodeBlock::Kind kind) const
{
    const std::vector<const CodeBlock *> found = blocksAround(at, kind);
    return found.empty() ? nullptr : found.front();
}

std::vector<const CodeBlock *> Outline::clausesOf(const CodeBlock &attempt) const
{
    using enum CodeBlock::Kind;
    const auto columnOf = [this](qsizetype at) { return at - m_lineStarts[lineOf(at) - 1]; };
    std::vector<const CodeBlock *> clauses;
    qsizetype end = attempt.whole.end;
    for (const CodeBlock &block : m_blocks) {
        if (block.whole.begin == m_code.next(end)
            && (block.kind == Catch || block.kind == Finally || (m_isPython && block.kind == Else))
            && (!m_isPython || columnOf(block.whole.begin) == columnOf(attempt.whole.begin))) {
            clauses.push_back(&block);
            end = block.whole.end;
        }
    }
    return clauses;
}

std::vector<const CodeCall *> Outline::callsIn(CodeSpan span) const
{
    std::vector<const CodeCall *> found;
    for (auto call = std::ranges::lower_bound(m_calls, span.begin, {}, &CodeCall::at);
         call != m_calls.end() && call->at < span.end; ++call)
        found.push_back(&*call);
    return found;
}

const CodeCall *Outline::callAround(qsizetype at) const
{
    for (auto call = m_calls.end(); call != m_calls.begin();) {
        --call;
        if (call->arguments.holds(at) && functionAt(call->at) == functionAt(at))
            return &*call;
    }
    return nullptr;
}

const CodeBlock *Outline::definitionOf(const CodeCall &call) const
{
    // With these names, a call of the program's own method looks like one of a list's or a map's.
    static const QRegularExpression builtIn(
        uR"(^(asyncio|time|Promise|console|Math)\.|\.(push|pop|shift|add|get|set|delete|append)$)"_s);
    if (call.callee.contains(builtIn))
        return nullptr;
    const auto found = std::ranges::find_if(m_blocks, [&](const CodeBlock &block) {
        return block.kind == CodeBlock::Kind::Function && block.name == call.name
               && block.isMethod == (call.callee != call.name);
    });
    return found == m_blocks.end() ? nullptr : &*found;
}

std::vector<qsizetype> Outline::usesOf(const CodeBlock &function) const
{
    std::vector<qsizetype> uses;
    if (function.name.isEmpty())
        return uses;
    // Neither a declaration nor the name of an argument.
    const QString pattern = wordPattern(function.name) + uR"((?!\s*(:[^=\n]*)?=[^=]))"_s;
    for (const CodeMatch &match : findAnywhere(pattern, all())) {
        const bool isMember = m_code[match.at - 1] == u'.' && m_code[match.at - 2] != u'.';
        if (!function.whole.holds(match.at) && isMember == function.isMethod)
            uses.push_back(match.at);
    }
    return uses;
}

bool Outline::givesPromise(const CodeBlock &function) const
{
    return function.isAsync || m_promiseFunctions.contains(&function);
}

bool Outline::givesPromise(const CodeCall &call) const
{
    static const QRegularExpression python(uR"(^(fetch|queuescope\.fetch|gather|asyncio\.)"
                                           uR"((sleep|gather|wait|wait_for|to_thread))$)"_s);
    static const QRegularExpression javaScript(
        uR"(^(fetch|axios(\.(get|post|put))?|Promise(\.(all|allSettled|race|any))?)$)"
        uR"(|(?i:res|reply|answer|fetch|^r\b).*\.(json|text|arrayBuffer|blob)$)"_s);
    const CodeBlock *own = definitionOf(call);
    return own != nullptr ? givesPromise(*own)
                          : call.callee.contains(m_isPython ? python : javaScript);
}

bool Outline::isDropped(const CodeCall &call) const
{
    if (call.isContinued)
        return false;
    if (call.use != CodeCall::Use::Assigned)
        return call.use == CodeCall::Use::Discarded;
    // To print it, or to read a field of it, is not to wait for it.
    const QString use =
        wordPattern(call.variable) + uR"((?!\s*\??\.(?!then\b|finally\b|add_done_callback\b)))"_s;
    const bool isField =
        m_code[m_code.startOfWord(m_code.previous(m_code.previous(call.whole.begin)) + 1) - 1]
        == u'.';
    return !isField
           && std::ranges::all_of(
               findAnywhere(use, {call.whole.end, scopeAt(call.at).end}),
               [this](const CodeMatch &match) {
                   const qsizetype end = match.at + match.captured[0].size();
                   if (beginsStatement(match.at) && m_code.endOfStatement(end) == end)
                       return true;
                   const CodeCall *around = callAround(match.at);
                   return m_code.wordBefore(match.at) != u"await" && around != nullptr
                          && matches(around->callee, uR"(^(print$|console\.))"_s);
               });
}

} // namespace qs
