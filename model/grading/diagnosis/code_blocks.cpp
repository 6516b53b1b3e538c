#include "code_blocks.h"

#include <QRegularExpression>

#include <map>
#include <numeric>

namespace qs {
namespace {

using namespace Qt::StringLiterals;
using BlockKind = CodeBlock::Kind;

bool isOneOf(QChar letter, QStringView letters)
{
    return letters.contains(letter);
}

bool isWordLetter(QChar letter)
{
    return letter.isLetterOrNumber() || isOneOf(letter, u"_$#");
}

/// The code that a template or an f-string holds stays, in square brackets.
void blankString(QString &text, CodeSpan inside, bool holdsCode, bool isPython)
{
    int depth = 0;
    for (qsizetype at = inside.begin; at < inside.end; ++at) {
        const QChar letter = text[at];
        if (holdsCode && letter == u'{' && (depth > 0 || isPython || text[at - 1] == u'$')) {
            if (depth++ == 0 && !isPython)
                text[at - 1] = u' ';
            text[at] = u'[';
        } else if (letter == u'}' && depth > 0) {
            --depth;
            text[at] = u']';
        } else if (depth == 0 && (letter != u'$' || text.mid(at, 2) != u"${" || !holdsCode)) {
            text[at] = u' ';
        }
    }
}

QString withoutCommentsAndStrings(const QString &source, bool isPython)
{
    static const QRegularExpression python(
        uR"((?<comment>#.*|\\\n)|(?<format>\b[rR]?[fF][rR]?)?(?<quote>\x22{3}|'{3}|[\x22']))"
        uR"((?<inside>(?:\\[\s\S]|(?!\k<quote>)[^\\])*+)\k<quote>)"_s);
    static const QRegularExpression javaScript(
        uR"((?<comment>//.*|/\*[\s\S]*?\*/|\A#!.*)|(?:(?<format>(?=`))|))"
        uR"((?<quote>[\x22'`]|(?<=[(,=:!&|?]|[(,=:!&|?] |return )/))"
        uR"((?<inside>(?:\\[\s\S]|(?!\k<quote>)[^\\])*+)\k<quote>)"_s);
    QString text = source;
    for (const auto &match : (isPython ? python : javaScript).globalMatch(source)) {
        const bool isComment = match.capturedStart(u"comment") >= 0;
        const QStringView part = isComment ? u"comment" : u"inside";
        blankString(text, {match.capturedStart(part), match.capturedEnd(part)},
                    match.capturedStart(u"format") >= 0, isPython);
    }
    return text;
}

BlockKind kindOfKeyword(const QString &word)
{
    static const std::map<QString, BlockKind> kinds{
        {u"for"_s, BlockKind::Loop},     {u"while"_s, BlockKind::Loop},
        {u"do"_s, BlockKind::Loop},      {u"if"_s, BlockKind::If},
        {u"elif"_s, BlockKind::If},      {u"else"_s, BlockKind::Else},
        {u"try"_s, BlockKind::Try},      {u"catch"_s, BlockKind::Catch},
        {u"except"_s, BlockKind::Catch}, {u"finally"_s, BlockKind::Finally},
        {u"with"_s, BlockKind::With},    {u"class"_s, BlockKind::Class},
        {u"def"_s, BlockKind::Function}};
    return kinds.at(word);
}

/// Gives a function that has no name of its own the one that it is assigned to.
void nameByAssignment(const BareCode &code, CodeBlock &function)
{
    static const QRegularExpression assignment(
        uR"((?:(\.)|(?:const|let|var)\s+|(?<![\w$#]))([\w$#]+)\s*(?:(?::[^=;,()]*)?=|(:))\s*$)"_s);
    constexpr qsizetype kReach = 120;
    const qsizetype at = function.whole.begin;
    const auto match = assignment.match(code.textOf({std::max<qsizetype>(0, at - kReach), at}));
    if (match.hasMatch() && code[code.bracketAround(at)] != u'(') {
        function.name = match.captured(2);
        function.isMethod = match.capturedLength(1) + match.capturedLength(3) > 0;
    }
}

void addPythonStatements(const BareCode &code, std::vector<CodeBlock> &blocks)
{
    static const QRegularExpression header(
        uR"(^(async\s+)?(def|for|while|if|elif|else|try|except|finally|with|class)\b\s*(\w*))"_s);
    std::vector<std::pair<qsizetype, std::size_t>> open; // The indent, and the block's index.
    for (qsizetype at = code.next(0); at < code.size();) {
        const qsizetype end = std::max(at + 1, code.endOfStatement(at));
        const qsizetype indent = at - code.text().lastIndexOf(u'\n', at) - 1;
        while (!open.empty() && open.back().first >= indent)
            open.pop_back();
        if (const auto match = header.match(code.textOf({at, end})); match.hasMatch()) {
            qsizetype colon = at;
            while (colon < end && (code[colon] != u':' || code[colon + 1] == u'='))
                colon = std::max(colon, code.partnerOf(colon)) + 1;
            const bool isInClass =
                !open.empty() && blocks[open.back().second].kind == BlockKind::Class;
            open.emplace_back(indent, blocks.size());
            blocks.push_back({kindOfKeyword(match.captured(2)),
                              {at, end},
                              {std::min(colon + 1, end), end},
                              match.captured(3),
                              match.capturedLength(1) > 0,
                              isInClass});
        }
        for (const auto &[depth, index] : open)
            blocks[index].whole.end = blocks[index].body.end = end;
        at = code.next(end);
    }
}

void addPythonExpressions(const BareCode &code, std::vector<CodeBlock> &blocks)
{
    static const QRegularExpression words(uR"(\bfor\b|\b(lambda)\b[^:\n]*:)"_s);
    for (const auto &match : words.globalMatch(code.text())) {
        const qsizetype at = match.capturedStart();
        if (match.capturedLength(1) > 0) {
            const qsizetype end = code.endOfStatement(match.capturedEnd(), true);
            blocks.push_back({BlockKind::Function, {at, end}, {match.capturedEnd(), end}});
            nameByAssignment(code, blocks.back());
        } else if (const qsizetype bracket = code.bracketAround(at); bracket >= 0) {
            const CodeSpan inside{bracket + 1, std::max(at, code.partnerOf(bracket))};
            blocks.push_back({BlockKind::Comprehension, inside, inside});
        }
    }
}

// From the last to the first, since a body without braces may be a later block.
void addJavaScriptStatements(const BareCode &code, std::vector<CodeBlock> &blocks)
{
    static const QRegularExpression header(
        uR"((?<![\w$.])(for|while|do|if|else|try|catch|finally)\b(?!\s*:)(?:(?<=for)\s+await)?)"_s);
    std::vector<QRegularExpressionMatch> matches;
    for (const auto &match : header.globalMatch(code.text()))
        matches.push_back(match);
    std::map<qsizetype, CodeBlock> found;
    for (auto match = matches.end(); match != matches.begin();) {
        --match;
        const QString word = match->captured(1);
        qsizetype body = code.next(match->capturedEnd());
        if (code[body] == u'(' && word != u"else")
            body = code.next(code.partnerOf(body) + 1);
        const auto inner = found.find(body);
        qsizetype end = code[body] == u'{'     ? code.partnerOf(body) + 1
                        : inner != found.end() ? inner->second.whole.end
                                               : code.endOfStatement(body) + 1;
        const CodeSpan inside{body, end};
        if (const auto test = found.find(code.next(end)); word == u"do" && test != found.end()) {
            end = test->second.body.begin;
            found.erase(test);
        }
        found[match->capturedStart()] = {
            kindOfKeyword(word), {match->capturedStart(), end}, inside};
    }
    for (const auto &[at, block] : found)
        blocks.push_back(block);
}

void addJavaScriptFunctions(const BareCode &code, std::vector<CodeBlock> &blocks)
{
    // A closing bracket or a name, perhaps a type, and then an arrow or a body.
    static const QRegularExpression tail(
        uR"(\)\s*(?::\s*[\w$][^{}();=\n]*(?:\{[^{}]*\}[^{}();=\n]*>)?\s*)?(=>|\{)|[\w$]\s*(=>))"_s);
    static const QRegularExpression keyword(u"^(for|await|while|if|catch|switch|with)$"_s);
    for (const auto &match : tail.globalMatch(code.text())) {
        const qsizetype last = match.capturedStart();
        CodeBlock function;
        qsizetype begin = code[last] == u')' ? code.partnerOf(last) : code.startOfWord(last + 1);
        if (code[code.previous(begin)] == u'>' && code[code.previous(begin) - 1] != u'=')
            begin = std::max<qsizetype>(0, code.text().lastIndexOf(u'<', begin));
        const auto takeWord = [&] { begin = code.startOfWord(code.previous(begin) + 1); };
        const bool isArrow = match.captured(1) != u"{";
        if (!isArrow) {
            if (code.wordBefore(begin).contains(keyword))
                continue;
            if (code.wordBefore(begin) != u"function" && !code.wordBefore(begin).isEmpty()) {
                function.name = code.wordBefore(begin);
                takeWord();
            }
            if (code[code.previous(begin)] == u'*')
                begin = code.previous(begin);
            function.isMethod = code.wordBefore(begin) != u"function";
            if (!function.isMethod)
                takeWord();
        }
        function.isAsync = code.wordBefore(begin) == u"async";
        if (function.isAsync)
            takeWord();
        const qsizetype body = isArrow ? code.next(match.capturedEnd()) : match.capturedEnd() - 1;
        const qsizetype end =
            code[body] == u'{' ? code.partnerOf(body) + 1 : code.endOfStatement(body, true);
        function.whole = {begin, end};
        function.body = {body, end};
        if (function.name.isEmpty())
            nameByAssignment(code, function);
        blocks.push_back(function);
    }
}

} // namespace

BareCode::BareCode(const QString &source, Language language)
    : m_isPython(language == Language::Python),
      m_text(withoutCommentsAndStrings(source, m_isPython)), m_partners(m_text.size()),
      m_around(m_text.size())
{
    std::iota(m_partners.begin(), m_partners.end(), 0);
    std::vector<qsizetype> open;
    for (qsizetype at = 0; at < size(); ++at) {
        if (isOneOf(m_text[at], u")]}") && !open.empty()) {
            std::swap(m_partners[at], m_partners[open.back()]);
            open.pop_back();
        }
        m_around[at] = open.empty() ? -1 : open.back();
        if (isOneOf(m_text[at], u"([{"))
            open.push_back(at);
    }
}

qsizetype BareCode::partnerOf(qsizetype at) const
{
    return at >= 0 && at < size() ? m_partners[at] : at;
}

qsizetype BareCode::bracketAround(qsizetype at) const
{
    return at >= 0 && at < size() ? m_around[at] : -1;
}

qsizetype BareCode::next(qsizetype at) const
{
    while ((*this)[at].isSpace())
        ++at;
    return at;
}

qsizetype BareCode::previous(qsizetype at) const
{
    while ((*this)[at - 1].isSpace())
        --at;
    return at - 1;
}

qsizetype BareCode::startOfWord(qsizetype end) const
{
    while (isWordLetter((*this)[end - 1]))
        --end;
    return end;
}

QString BareCode::wordBefore(qsizetype at) const
{
    const qsizetype end = previous(at) + 1;
    return textOf({startOfWord(end), end});
}

qsizetype BareCode::endOfStatement(qsizetype at, bool stopsAtComma) const
{
    const auto goesOnAfter = [&](qsizetype lineBreak) {
        if (isOneOf((*this)[bracketAround(lineBreak)], m_isPython ? u"([{" : u"(["))
            return true;
        return !m_isPython
               && (isOneOf((*this)[previous(lineBreak)], u"=&|?:,.>")
                   || isOneOf((*this)[next(lineBreak)], u".?:&|"));
    };
    for (; at < size(); at = std::max(at, partnerOf(at)) + 1) {
        const QChar letter = m_text[at];
        if (isOneOf(letter, m_isPython ? u")]}" : u")]};") || (letter == u',' && stopsAtComma)
            || (letter == u'\n' && !goesOnAfter(at)))
            return at;
    }
    return size();
}

std::vector<CodeBlock> blocksOf(const BareCode &code, Language language)
{
    std::vector<CodeBlock> blocks;
    if (language == Language::Python) {
        addPythonStatements(code, blocks);
        addPythonExpressions(code, blocks);
    } else {
        addJavaScriptStatements(code, blocks);
        addJavaScriptFunctions(code, blocks);
    }
    std::ranges::stable_sort(blocks, {}, [](const CodeBlock &each) { return each.whole.begin; });
    return blocks;
}

} // namespace qs
