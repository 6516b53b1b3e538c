#include "native_paths.h"

#include "arguments.h"
#include "file_system.h"
#include "files.h"

#include <QBuffer>
#include <QTextStream>

#include <fstream>

namespace qs {
namespace {

namespace fs = std::filesystem;

// An argument or a dropped file comes as text, with a mark in the place of each byte that is not
// UTF-8. These are the paths that read so.
std::vector<fs::path> pathsThatReadAs(const QString &given)
{
    std::vector<fs::path> paths(1);
    for (const fs::path &part : filePathOf(given)) {
        const QString text = shownPath(part);
        std::vector<fs::path> longer;
        for (const fs::path &path : paths) {
            if (!text.contains(QChar::ReplacementCharacter)) {
                longer.push_back(path / part);
                continue;
            }
            std::error_code error;
            for (const fs::path &entry : platform::entriesOf(path / ".", error)) {
                if (shownPath(entry.filename()) == text)
                    longer.push_back(path / entry.filename());
            }
        }
        paths = std::move(longer);
    }
    std::erase_if(paths, [](const fs::path &path) {
        std::error_code error;
        return !fs::exists(path, error);
    });
    std::ranges::sort(paths);
    return paths;
}

QByteArray firstBytesOf(std::ifstream &file, std::int64_t count)
{
    QByteArray bytes(count, '\0');
    bytes.resize(file.read(bytes.data(), count).gcount());
    return bytes;
}

} // namespace

fs::path filePathOf(const QString &text)
{
    return filePathOf(text.toStdString());
}

fs::path filePathOf(const std::string &bytes)
{
    return platform::pathOfBytes(bytes);
}

QStringList withWildcardsExpanded(const QStringList &given)
{
    QStringList paths;
    for (const QString &text : given)
        paths << platform::expandWildcards(text);
    return paths;
}

std::vector<fs::path> nativePathsOf(const QStringList &given)
{
    std::vector<fs::path> paths;
    for (const QString &text : withWildcardsExpanded(given)) {
        std::vector<fs::path> meant;
        if (text.contains(QChar::ReplacementCharacter))
            meant = pathsThatReadAs(text);
        if (meant.empty())
            meant.push_back(filePathOf(text));
        if (meant.size() > 1 && given.count(text) < std::ssize(meant)) {
            throw InputError(text, Tr::tr("is not UTF-8, and cannot be told from a name beside it. "
                                          "Give the folder that holds it, or rename it."));
        }
        paths.insert(paths.end(), meant.begin(), meant.end());
    }
    return paths;
}

fs::path fullPathOf(const fs::path &path)
{
    const fs::path full = platform::normalPath(path);
    return full.has_filename() ? full : full.parent_path();
}

bool isAtOrBelow(const fs::path &path, const fs::path &folder)
{
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first
           == folder.end();
}

QString shownPath(const fs::path &path)
{
    return QString::fromStdString(platform::bytesOf(path));
}

QString causeOf(const std::error_code &error)
{
    return QString::fromLocal8Bit(error.message().c_str());
}

QString lastCause()
{
    return causeOf({errno, std::generic_category()});
}

std::string readTextFile(const fs::path &path, std::int64_t maxBytes)
{
    std::error_code error;
    const std::int64_t size = platform::sizeOf(path, error);
    std::ifstream file(platform::pathToOpen(path), std::ios::binary);
    if (error || !file)
        throw InputError(Tr::tr("cannot be read: %1").arg(error ? causeOf(error) : lastCause()));
    QByteArray bytes = firstBytesOf(file, std::min(size, maxBytes + 1));
    QBuffer buffer(&bytes);
    buffer.open(QIODevice::ReadOnly);
    return readText(buffer, maxBytes);
}

QString readStartOfFile(const fs::path &path)
{
    constexpr std::int64_t kBytesToJudgeBy = 65'536;
    std::ifstream file(platform::pathToOpen(path), std::ios::binary);
    return QTextStream(firstBytesOf(file, kBytesToJudgeBy)).readAll();
}

} // namespace qs
