#pragma once

#include "code_blocks.h"

#include <QStringList>

#include <optional>
#include <set>

namespace qs {

struct CodeCall
{
    /// What becomes of its result.
    enum class Use : std::uint8_t { Awaited, Returned, Assigned, Discarded, AsValue, Passed };

    QString name;     ///< `all`
    QString callee;   ///< `Promise.all`
    qsizetype at = 0; ///< Of its name.
    CodeSpan arguments;
    CodeSpan whole; ///< With any `then`, `catch` and `finally` that follow it.
    Use use = Use::Passed;
    QString variable = {};    ///< That it is assigned to.
    bool isContinued = false; ///< By `then` or `finally`.
};

struct CodeMatch
{
    qsizetype at = 0;
    QStringList captured;
};

bool matches(const QString &text, const QString &pattern);

/// The blocks and the calls of a program, as far as its text shows them without a full parser. It
/// only places and confirms what a run has shown. Its pointers last as long as it does.
class Outline
{
public:
    Outline(const QString &source, Language language);
    Q_DISABLE_COPY_MOVE(Outline)
    ~Outline() = default;

    bool isPython() const { return m_isPython; }
    const BareCode &code() const { return m_code; }
    QString textOf(CodeSpan span) const { return m_code.textOf(span); }
    CodeSpan all() const { return {0, m_code.size()}; }
    int lineOf(qsizetype at) const;
    CodeSpan spanOfLine(int line) const;

    /// The matches that begin in the same function as the span does.
    std::vector<CodeMatch> findAll(const QString &pattern, CodeSpan span) const;
    std::optional<CodeMatch> find(const QString &pattern, CodeSpan span) const;
    /// In the functions inside the span too.
    std::vector<CodeMatch> findAnywhere(const QString &pattern, CodeSpan span) const;
    bool has(const QString &pattern, CodeSpan span) const { return matches(textOf(span), pattern); }

    const std::vector<CodeBlock> &blocks() const { return m_blocks; }
    /// Null at the top level.
    const CodeBlock *functionAt(qsizetype at) const;
    /// The body of that function, or the whole text.
    CodeSpan scopeAt(qsizetype at) const;
    /// Those of that kind within the same function, innermost first.
    std::vector<const CodeBlock *> blocksAround(qsizetype at, CodeBlock::Kind kind) const;
    const CodeBlock *blockAround(qsizetype at, CodeBlock::Kind kind) const;
    /// The `catch`, `else` and `finally` blocks that belong to a `try`.
    std::vector<const CodeBlock *> clausesOf(const CodeBlock &attempt) const;

    const std::vector<CodeCall> &calls() const { return m_calls; }
    std::vector<const CodeCall *> callsIn(CodeSpan span) const;
    /// The innermost call of the same function in whose arguments that is.
    const CodeCall *callAround(qsizetype at) const;
    /// Null unless the program itself defines it.
    const CodeBlock *definitionOf(const CodeCall &call) const;
    /// Where the function's name is used, outside the function itself.
    std::vector<qsizetype> usesOf(const CodeBlock &function) const;
    /// A promise, or in Python a coroutine or a future.
    bool givesPromise(const CodeCall &call) const;
    bool givesPromise(const CodeBlock &function) const;
    /// Nothing awaits its result, continues from it, or passes it on.
    bool isDropped(const CodeCall &call) const;

private:
    void readCalls();
    void readUse(CodeCall &call) const;
    bool beginsStatement(qsizetype at) const;
    void findPromiseFunctions();

    bool m_isPython;
    BareCode m_code;
    std::vector<qsizetype> m_lineStarts{0};
    std::vector<CodeBlock> m_blocks;
    std::vector<const CodeBlock *> m_functions; ///< For each position.
    std::vector<CodeCall> m_calls;
    std::set<const CodeBlock *> m_promiseFunctions;
};

/// A pattern for the name as a whole word.
QString wordPattern(const QString &name);

} // namespace qs
