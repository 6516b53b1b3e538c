#include "written_limit.h"

#include <QRegularExpression>

#include <algorithm>

namespace qs {
namespace {

/// The first place of each value that is captured as `figure`, outside comments and strings.
std::vector<WrittenLimit> figuresIn(const Program &program, const QString &pattern, int below)
{
    const QString comment = program.language() == Language::Python
                                ? QStringLiteral("#.*")
                                : QStringLiteral(R"(//.*|/\*(?s:.*?)\*/)");
    const QRegularExpression search(
        QStringLiteral(R"(%1|(?<quote>[\x22'`]).*?\k<quote>|%2(?<![\w.])(?<figure>\d+)(?![\w.]))")
            .arg(comment, pattern),
        QRegularExpression::CaseInsensitiveOption);
    const QString source = QString::fromStdString(program.source);
    std::vector<WrittenLimit> figures;
    for (const QRegularExpressionMatch &match : search.globalMatch(source)) {
        const int value = match.captured(u"figure").toInt();
        if (value > 1 && value < below
            && std::ranges::count(figures, value, &WrittenLimit::value) == 0) {
            const qsizetype before = QStringView(source).left(match.capturedStart()).count(u'\n');
            figures.push_back({value, static_cast<int>(before) + 1});
        }
    }
    return figures;
}

std::optional<WrittenLimit> withValue(const std::vector<WrittenLimit> &figures, int value)
{
    const auto found = std::ranges::find(figures, value, &WrittenLimit::value);
    return found == figures.end() ? std::nullopt : std::optional(*found);
}

} // namespace

std::optional<WrittenLimit> limitWrittenIn(const Program &program, int peak, int jobs)
{
    // As in `MAX_CONCURRENT = 3`, `concurrency: 3` or `Semaphore(3)`, but not `retry_limit = 3`.
    const QString name = QStringLiteral(
        R"(\b(?!\w*(?:retr|rate|page|attempt|time))(?:\w*(?:limit|concurren|parallel|worker|thread)"
        R"(|semaphore|pool|slots|permits|sockets|connections)\w*\s*[=:(]|max\s*[=:])\s*)");
    const std::vector<WrittenLimit> named = figuresIn(program, name, jobs);
    if (const auto kept = withValue(named, peak))
        return kept;
    // One that goes over its limit may reach any number that is in its text by chance.
    if (named.size() == 1 && named.front().value < peak)
        return named.front();
    if (const auto kept = withValue(figuresIn(program, {}, jobs), peak))
        return kept;
    return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

} // namespace qs
