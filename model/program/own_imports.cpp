#include "own_imports.h"

#include "file_system.h"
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
        for (const char *rest : {"", ".js", ".ts", ".json", "/index.js"})
            paths.push_back(folder / filePathOf(match.captured(1) + QLatin1String(rest)));
    }
    return paths;
}

// Any word of an import may be a module, by itself or in the package that the line begins with.
std::vector<fs::path> mayImportInPython(const QString &source, const fs::path &folder,
                                        const fs::path &root)
{
    static const QRegularExpression line(QStringLiteral(R"(^[ \t]*(?:import|from) (.{1,200}))"),
                                         QRegularExpression::MultilineOption);
    static const QRegularExpression gaps(QStringLiteral(R"([^\w.]+)"));
    std::vector<fs::path> paths;
    const auto addModule = [&](fs::path path, const QString &dotted) {
        for (const QString &part : dotted.split(u'.', Qt::SkipEmptyParts)) {
            path /= filePathOf(part);
            paths.insert(paths.end(), {fs::path(path) += ".py", path / "__init__.py"});
        }
    };
    for (const QRegularExpressionMatch &match : line.globalMatch(source)) {
        const QStringList words = match.captured(1).split(gaps, Qt::SkipEmptyParts);
        for (const QString &word : words) {
            const fs::path base = words.first().startsWith(u'.') ? folder : root;
            addModule(base, word);
            addModule(base, words.first() + u'.' + word);
        }
    }
    return paths;
}

// The name of a folder, as for `sys.path`, stands for the files in it.
std::vector<fs::path> mayRead(const QString &source, const fs::path &folder, const fs::path &within)
{
    static const QRegularExpression string(
        QStringLiteral(R"(['"`]/?([\w./-]{0,99}\w)(?=/?['"`]))"));
    std::vector<fs::path> paths;
    for (const QRegularExpressionMatch &match : string.globalMatch(source)) {
        const fs::path path = fullPathOf(folder / filePathOf(match.captured(1)));
        if (within.empty() || !isAtOrBelow(path, within))
            continue;
        paths.push_back(path);
        std::error_code error;
        std::ranges::copy(platform::entriesOf(path, error), std::back_inserter(paths));
    }
    return paths;
}

} // namespace

std::vector<fs::path> ownImportsOf(const Program &program, const ImportScope &scope)
{
    constexpr std::size_t kMaxFiles = 200;
    constexpr std::int64_t kLargestFile = 16 << 20;
    if (program.path.empty())
        return {};
    const fs::path root = fullPathOf(filePathOf(program.path)).parent_path();
    std::vector<fs::path> found;
    std::set<fs::path> tried{fullPathOf(filePathOf(program.path))};
    const auto add = [&](const std::vector<fs::path> &candidates) {
        for (const fs::path &candidate : candidates) {
            const fs::path path = fullPathOf(candidate);
            std::error_code error;
            if (found.size() < kMaxFiles && tried.insert(path).second
                && platform::sizeOf(path, error) <= kLargestFile && !error
                && std::ranges::count(path, "node_modules") == 0
                && !(scope.isLeftOut && scope.isLeftOut(path)))
                found.push_back(path);
        }
    };
    const auto follow = [&](const QString &source, const fs::path &folder) {
        add(program.language() == Language::Python ? mayImportInPython(source, folder, root)
                                                   : mayImportInJavaScript(source, folder));
        add(mayRead(source, folder, scope.dataFolder));
    };
    follow(QString::fromStdString(program.source), root);
    // NOLINTNEXTLINE(modernize-loop-convert): `follow` makes the list longer.
    for (std::size_t next = 0; next < found.size(); ++next)
        follow(readStartOfFile(found[next]), found[next].parent_path());
    return found;
}

} // namespace qs
