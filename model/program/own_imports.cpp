#include "own_imports.h"

#include "native_paths.h"

#include <QRegularExpression>

#include <set>

namespace qs {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> mayImportInJavaScript(const QString &source, const fs::path &folder)
{
    static const QRegularExpression relative(
        QStringLiteral(R"(\b(?:require|import|from)[\s(]{0,20}['"`](\.\.?/[^'"`\n]{1,200}))"));
    std::vector<fs::path> paths;
    for (const QRegularExpressionMatch &match : relative.globalMatch(source)) {
        for (const char *rest : {"", ".js", ".json", "/index.js"})
            paths.push_back(folder / (match.captured(1).toStdString() + rest));
    }
    return paths;
}

// Any word of an import may be a module, by itself or in the package that the line begins with.
std::vector<fs::path> mayImportInPython(const QString &source, const fs::path &folder)
{
    static const QRegularExpression line(QStringLiteral(R"(^[ \t]*(?:import|from) (.{1,200}))"),
                                         QRegularExpression::MultilineOption);
    static const QRegularExpression gaps(QStringLiteral(R"([^\w.]+)"));
    std::vector<fs::path> paths;
    const auto addModule = [&](fs::path path, const QString &dotted) {
        for (const QString &part : dotted.split(u'.', Qt::SkipEmptyParts)) {
            path /= part.toStdString();
            paths.insert(paths.end(), {path.string() + ".py", path / "__init__.py"});
        }
    };
    for (const QRegularExpressionMatch &match : line.globalMatch(source)) {
        const QStringList words = match.captured(1).split(gaps, Qt::SkipEmptyParts);
        for (const QString &word : words) {
            const fs::path base = words.first().startsWith(u'.') ? folder : fs::path();
            addModule(base, word);
            addModule(base, words.first() + u'.' + word);
        }
    }
    return paths;
}

} // namespace

std::vector<fs::path> ownImportsOf(const Program &program,
                                   const std::function<bool(const fs::path &)> &isLeftOut)
{
    constexpr std::size_t kMostFiles = 200;
    const bool isPython = program.language() == Language::Python;
    const fs::path root = fs::path(program.path).parent_path();
    std::vector<fs::path> found;
    std::set<fs::path> tried;
    const auto follow = [&](const QString &source, const fs::path &folder) {
        for (const fs::path &named :
             isPython ? mayImportInPython(source, folder) : mayImportInJavaScript(source, folder)) {
            const fs::path path = named.lexically_normal();
            std::error_code error;
            if (found.size() < kMostFiles && tried.insert(path).second && *path.begin() != ".."
                && fs::is_regular_file(root / path, error)
                && !(isLeftOut && isLeftOut(root / path)))
                found.push_back(path);
        }
    };
    if (!program.path.empty())
        follow(QString::fromStdString(program.source), {});
    // NOLINTNEXTLINE(modernize-loop-convert): `follow` makes the list longer.
    for (std::size_t next = 0; next < found.size(); ++next)
        follow(readStartOfFile(root / found[next]), found[next].parent_path());
    return found;
}

} // namespace qs
