#pragma once

#include "program.h"

#include <QString>

#include <vector>

namespace qs {

/// Positions in a program's text.
struct CodeSpan
{
    qsizetype begin = 0;
    qsizetype end = 0;

    bool holds(qsizetype at) const { return begin <= at && at < end; }
};

struct CodeBlock
{
    enum class Kind : std::uint8_t {
        Function,
        Loop,
        Comprehension,
        If,
        Else,
        Try,
        Catch,
        Finally,
        With,
        Class,
    };

    Kind kind = Kind::Function;
    CodeSpan whole;
    CodeSpan body;
    QString name = {}; ///< Of a function or a class, if it has one.
    bool isAsync = false;
    bool isMethod = false;

    CodeSpan head() const { return {whole.begin, body.begin}; }
};

/// A program's text with spaces in the place of its comments and of what its strings say, and with
/// its brackets paired. It need not be valid.
class BareCode
{
public:
    BareCode(const QString &source, Language language);

    const QString &text() const { return m_text; }
    /// A null character outside the text.
    QChar operator[](qsizetype at) const { return at >= 0 && at < size() ? m_text[at] : QChar(); }
    qsizetype size() const { return m_text.size(); }
    QString textOf(CodeSpan span) const { return m_text.mid(span.begin, span.end - span.begin); }

    /// The position of the other bracket of a pair; for anything else, its own.
    qsizetype partnerOf(qsizetype at) const;
    /// The innermost bracket that is open there, or -1.
    qsizetype bracketAround(qsizetype at) const;
    /// The first position from `at` on that is no space.
    qsizetype next(qsizetype at) const;
    /// The last one before `at`, or -1.
    qsizetype previous(qsizetype at) const;
    /// Where the word that ends just before `end` begins.
    qsizetype startOfWord(qsizetype end) const;
    QString wordBefore(qsizetype at) const;
    /// Of the statement, or with `stopsAtComma` the expression, that goes on at `at`.
    qsizetype endOfStatement(qsizetype at, bool stopsAtComma = false) const;

private:
    bool m_isPython;
    QString m_text;
    std::vector<qsizetype> m_partners;
    std::vector<qsizetype> m_around;
};

/// In the order in which they begin.
std::vector<CodeBlock> blocksOf(const BareCode &code, Language language);

} // namespace qs
