#include "file_system.h"

#include <QFileInfo>

#include <sys/stat.h>

namespace qs::platform {

namespace fs = std::filesystem;

std::string bytesOf(const fs::path &path)
{
    return path.generic_string();
}

fs::path pathOfBytes(std::string_view bytes)
{
    return bytes;
}

fs::path absolutePath(const fs::path &path)
{
    std::error_code error;
    return fs::absolute(path, error);
}

fs::path normalPath(const fs::path &path)
{
    return absolutePath(path).lexically_normal();
}

fs::path realPath(const fs::path &path, std::error_code &error)
{
    return fs::canonical(path, error);
}

fs::path placeOf(const fs::path &path)
{
    std::error_code error;
    return fs::weakly_canonical(absolutePath(path), error);
}

std::vector<fs::path> entriesOf(const fs::path &folder, std::error_code &error)
{
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
         entry.increment(error))
        entries.push_back(entry->path());
    return entries;
}

fs::file_type typeOf(const fs::path &path, std::error_code &error)
{
    return fs::status(path, error).type();
}

std::int64_t sizeOf(const fs::path &path, std::error_code &error)
{
    return static_cast<std::int64_t>(fs::file_size(path, error));
}

fs::path pathToOpen(const fs::path &path)
{
    return path;
}

bool isLink(const fs::path &path)
{
    std::error_code error;
    return fs::is_symlink(path, error);
}

void linkFolder(const fs::path &target, const fs::path &link)
{
    fs::create_directory_symlink(target, link);
}

bool isMarkedHidden(const fs::path & /*path*/)
{
    return false;
}

qint64 modifiedNsOf(const fs::path &path)
{
    std::error_code error;
    const fs::file_time_type time = fs::last_write_time(path, error);
    if (error)
        return 0;
    const auto since1970 = std::chrono::file_clock::to_sys(time).time_since_epoch();
    return std::chrono::duration_cast<std::chrono::nanoseconds>(since1970).count();
}

bool isDevice(const QString &path)
{
    const QFileInfo info(path);
    return info.exists() && !info.isDir() && !info.isFile();
}

bool leadsTo(std::FILE *stream, const QString &path)
{
    struct stat open = {};
    struct stat named = {};
    return fstat(fileno(stream), &open) == 0
           && stat(QFile::encodeName(path).constData(), &named) == 0 && S_ISREG(named.st_mode)
           && open.st_dev == named.st_dev && open.st_ino == named.st_ino;
}

Obstacle obstacleToSaving(const QString & /*path*/)
{
    return Obstacle::None;
}

} // namespace qs::platform
