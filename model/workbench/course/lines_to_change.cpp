#include "lines_to_change.h"

#include <QRegularExpression>

namespace qs {
namespace {

struct NumberedLine
{
    int number = 0;
    QString text; ///< Without its indentation.
    bool isIndented = false;
};
using NumberedLines = std::vector<NumberedLine>;

/// Lines that one text has in place of another's, as indices. Either part may be empty.
struct Hunk
{
    int from = 0;
    int to = 0;
    int otherFrom = 0;
    int otherTo = 0;
};

NumberedLines linesWithText(const QString &text)
{
    NumberedLines lines;
    int number = 0;
    for (const QString &line : text.split(u'\n')) {
        if (++number; !line.trimmed().isEmpty())
            lines.push_back({number, line.trimmed(), line.front().isSpace()});
    }
    return lines;
}

NumberedLines linesWithText(const Program &program)
{
    return linesWithText(QString::fromStdString(program.source));
}

/// What is left between the lines of their longest common subsequence.
std::vector<Hunk> hunksBetween(const NumberedLines &one, const NumberedLines &other)
{
    constexpr std::size_t kMaxComparisons = 1'000'000;
    const auto rows = static_cast<int>(one.size());
    const auto columns = static_cast<int>(other.size());
    if (one.size() * other.size() > kMaxComparisons)
        return {};
    std::vector common(rows + 1, std::vector<int>(columns + 1));
    for (int row = rows - 1; row >= 0; --row) {
        for (int column = columns - 1; column >= 0; --column)
            common[row][column] = one[row].text == other[column].text
                                      ? common[row + 1][column + 1] + 1
                                      : std::max(common[row + 1][column], common[row][column + 1]);
    }
    std::vector<Hunk> hunks;
    for (int row = 0, column = 0; row < rows || column < columns;) {
        if (row < rows && column < columns && one[row].text == other[column].text) {
            ++row;
            ++column;
            continue;
        }
        if (hunks.empty() || hunks.back().to != row || hunks.back().otherTo != column)
            hunks.push_back({row, row, column, column});
        if (column == columns || (row < rows && common[row + 1][column] >= common[row][column + 1]))
            hunks.back().to = ++row;
        else
            hunks.back().otherTo = ++column;
    }
    return hunks;
}

bool isImportLine(const QString &line)
{
    static const QRegularExpression form(
        QStringLiteral(R"(\A(import\s|from\s\S+\simport\s|(const|let|var)\s.*=\s*require\())"));
    return line.contains(form);
}

bool hasCodeBetween(const NumberedLines &lines, int from, int to)
{
    return std::any_of(lines.begin() + from, lines.begin() + to, [](const NumberedLine &line) {
        return !line.text.startsWith(u'#') && !line.text.startsWith(QLatin1String("//"))
               && !isImportLine(line.text);
    });
}

/// The starter's lines that the solution replaces or adds to. What it adds at the top level could
/// stand anywhere, and counts only if there is nothing else.
std::vector<int> changedBySolution(const NumberedLines &start, const NumberedLines &solution)
{
    std::vector<int> replaced;
    std::vector<int> addedTo;
    for (const Hunk &hunk : hunksBetween(start, solution)) {
        if (!hasCodeBetween(start, hunk.from, hunk.to)
            && !hasCodeBetween(solution, hunk.otherFrom, hunk.otherTo))
            continue;
        if (hunk.from < hunk.to)
            replaced.insert(replaced.end(), {hunk.from, hunk.to - 1});
        else if (solution[hunk.otherFrom].isIndented)
            replaced.push_back(std::max(0, hunk.from - 1));
        else
            addedTo.push_back(std::max(0, hunk.from - 1));
    }
    return replaced.empty() ? addedTo : replaced;
}

std::vector<int> markedForStudent(const NumberedLines &start)
{
    static const QRegularExpression mark(QStringLiteral(R"((#|//).*\b([Ww]rite this|TODO)\b)"));
    std::vector<int> marked;
    for (int index = 0; index < std::ssize(start); ++index) {
        if (start[index].text.contains(mark))
            marked.push_back(index);
    }
    return marked;
}

/// Where a line of one text is in the other: the first and the last that stand in its place.
std::pair<int, int> placeInOther(const std::vector<Hunk> &hunks, int index)
{
    int shift = 0;
    for (const Hunk &hunk : hunks) {
        if (index < hunk.from)
            break;
        if (index < hunk.to)
            return {hunk.otherFrom, std::max(hunk.otherFrom, hunk.otherTo - 1)};
        shift = hunk.otherTo - hunk.to;
    }
    return {index + shift, index + shift};
}

bool closesItsBrackets(const QString &line)
{
    return line.count(u'(') == line.count(u')') && line.count(u'{') == line.count(u'}')
           && line.count(u'[') == line.count(u']') && !line.endsWith(u'\\');
}

} // namespace

Boilerplate boilerplateOf(const QString &text, const LessonProgram &program)
{
    static const QRegularExpression reading(
        QStringLiteral(R"(\A(?:(?:const|let|var)\s+)?(\w+)\s*=.*env.*QUEUESCOPE_)"));
    const auto has = [](const Program &owner, const QString &line) {
        return QString::fromStdString(owner.source).contains(line + u'\n');
    };
    Boilerplate found;
    for (const QString &line : text.split(u'\n').mid(0, text.count(u'\n'))) {
        const QRegularExpressionMatch match = reading.match(line);
        const bool isToChange =
            program.solution && has(program.start, line) && !has(*program.solution, line);
        if (!closesItsBrackets(line))
            break;
        if (isImportLine(line))
            found.hasImports = true;
        else if (match.hasMatch() && !isToChange)
            found.names << match.captured(1);
        else if (!line.trimmed().isEmpty())
            break;
        ++found.lines;
    }
    // The line that stands for them must save some room.
    return found.lines > 1 && (found.hasImports || !found.names.isEmpty()) ? found : Boilerplate();
}

std::optional<LineRange> linesToChange(const QString &text, const LessonProgram &program)
{
    const NumberedLines shown = linesWithText(text);
    const NumberedLines start = linesWithText(program.start);
    if (shown.empty())
        return std::nullopt;
    const auto rangeOf = [&shown](int first, int last) {
        const int end = static_cast<int>(shown.size()) - 1;
        return LineRange{shown[std::min(first, end)].number, shown[std::min(last, end)].number};
    };
    const std::vector<int> wanted = program.solution
                                        ? changedBySolution(start, linesWithText(*program.solution))
                                        : markedForStudent(start);
    std::vector<Hunk> edits = hunksBetween(start, shown);
    if (!wanted.empty())
        return rangeOf(placeInOther(edits, wanted.front()).first,
                       placeInOther(edits, wanted.back()).second);
    std::erase_if(edits, [&shown](const Hunk &edit) {
        return !hasCodeBetween(shown, edit.otherFrom, edit.otherTo);
    });
    if (edits.empty())
        return std::nullopt;
    return rangeOf(edits.front().otherFrom, edits.back().otherTo - 1);
}

} // namespace qs
