#include "format.h"
#include "upload.h"

#include <QFileInfo>

#include <deque>
#include <filesystem>
#include <set>

// With std::filesystem, because QDirIterator passes in silence over a folder that it cannot read
// and over a name that is not UTF-8. Here both are listed, and so fail where the user sees it.

namespace qs {
namespace {

namespace fs = std::filesystem;

QString textOfPath(const fs::path &path)
{
    return QString::fromUtf8(reinterpret_cast<const char *>(path.generic_u8string().c_str()));
}

class FileCollector
{
public:
    void add(const QString &given)
    {
        std::error_code error;
        const fs::path path = fs::absolute(QFileInfo(given).filesystemFilePath(), error);
        const fs::path real = fs::canonical(path, error);
        if (error)
            throw InputError(given, QString::fromStdString(error.message()));
        if (fs::is_directory(real, error))
            addTree(real);
        else if (!fs::is_regular_file(real, error))
            throw InputError(given, Tr::tr("is neither a plain file nor a folder"));
        else
            addFile(fs::canonical(path.parent_path(), error) / path.filename(), path.filename());
    }

    std::vector<UploadFile> take() { return std::move(m_files); }

private:
    struct Folder
    {
        fs::path path;
        fs::path name;
    };

    void addTree(const fs::path &root)
    {
        const auto first = std::ssize(m_files);
        // A link upward is a loop, and would also take in the root's neighbours.
        std::set<fs::path> entered;
        for (fs::path above = root; above.has_relative_path();) {
            above = above.parent_path();
            entered.insert(above);
        }
        m_waiting.push_back({root, {}});
        while (!m_waiting.empty()) {
            const Folder folder = std::move(m_waiting.front());
            m_waiting.pop_front();
            std::error_code error;
            if (entered.insert(fs::canonical(folder.path, error)).second || error)
                addEntries(folder);
        }
        std::ranges::sort(m_files.begin() + first, m_files.end(), {}, &UploadFile::name);
    }

    void addEntries(const Folder &folder)
    {
        std::error_code error;
        std::vector<Folder> links;
        for (fs::directory_iterator entry(folder.path, error); entry != fs::directory_iterator();
             entry.increment(error)) {
            const fs::path name = folder.name / entry->path().filename();
            std::error_code fault;
            const fs::file_status status = entry->status(fault);
            if (fs::is_regular_file(status) || fault == std::errc::permission_denied)
                addFile(entry->path(), name);
            else if (fs::is_directory(status) && entry->is_symlink(fault))
                links.push_back({entry->path(), name});
            else if (fs::is_directory(status))
                m_waiting.push_front({entry->path(), name});
        }
        if (error)
            addFile(folder.path, folder.name.empty() ? folder.path.filename() : folder.name);
        // Links wait until last, so that a folder goes by its real name.
        std::ranges::sort(links, {}, &Folder::name);
        m_waiting.insert(m_waiting.end(), links.begin(), links.end());
    }

    void addFile(const fs::path &path, const fs::path &name)
    {
        if (!m_seen.insert(path.native()).second)
            return;
        if (std::ssize(m_files) == kMaxLiveJobs) {
            throw InputError(
                Tr::tr("there are more files than the limit of %1").arg(formatCount(kMaxLiveJobs)));
        }
        std::error_code error;
        const qint64 modified = fs::last_write_time(path, error).time_since_epoch().count();
        const auto size = static_cast<qint64>(fs::file_size(path, error));
        m_files.push_back({textOfPath(path), textOfPath(name), error ? 0 : size, modified});
    }

    std::vector<UploadFile> m_files;
    std::set<fs::path::string_type> m_seen;
    std::deque<Folder> m_waiting;
};

} // namespace

std::vector<UploadFile> collectFiles(const QStringList &paths)
{
    FileCollector collector;
    for (const QString &path : paths)
        collector.add(path);
    return collector.take();
}

} // namespace qs
