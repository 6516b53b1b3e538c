#include "upload_files.h"

#include "bounds.h"
#include "file_system.h"
#include "format.h"
#include "input_error.h"
#include "native_paths.h"

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <span>

// Not with QDirIterator, which passes in silence over a folder that it cannot read
// and over a name that is not UTF-8. Here both are listed: one to fail where the user sees it,
// and the other to be sent.

namespace qs {
namespace {

namespace fs = std::filesystem;

QByteArray bytesOfPath(const fs::path &path)
{
    return QByteArray::fromStdString(platform::bytesOf(path));
}

QString leftOutText(const fs::path &path, const QString &reason)
{
    return Tr::tr("%1 is left out: %2.").arg(printable(shownPath(path)), reason);
}

struct ListingCancelled
{
};

class FileCollector
{
public:
    FileCollector(OutwardLinks links, const Progress &progress)
        : m_links(links), m_progress(progress)
    {}

    void add(const fs::path &native)
    {
        const QString given = shownPath(native);
        std::error_code error;
        const fs::path path = platform::absolutePath(native);
        const fs::path real = platform::realPath(path, error);
        if (error)
            throw InputError(given, causeOf(error));
        const fs::file_type type = platform::typeOf(real, error);
        if (type == fs::file_type::directory)
            addTree(real);
        else if (type != fs::file_type::regular)
            throw InputError(given, Tr::tr("is neither a plain file nor a folder"));
        else
            addFile(platform::realPath(path.parent_path(), error) / path.filename(),
                    path.filename());
    }

    FileList take()
    {
        m_list.leftOut.sort();
        m_list.emptyFolders.sort();
        return std::move(m_list);
    }

private:
    struct Folder
    {
        fs::path path;
        fs::path name;
    };

    void addTree(const fs::path &root)
    {
        std::vector<UploadFile> &files = m_list.files;
        const auto first = std::ssize(files);
        m_root = root;
        std::set<fs::path> entered;
        m_waiting.push_back({root, {}});
        while (!m_waiting.empty()) {
            const Folder folder = std::move(m_waiting.front());
            m_waiting.pop_front();
            std::error_code error;
            if (entered.insert(platform::realPath(folder.path, error)).second || error)
                addEntries(folder);
            else
                m_list.leftOut << leftOutText(
                    folder.name,
                    Tr::tr("it is a link to a folder that is sent under its own name"));
        }
        const std::span added(files.begin() + first, files.end());
        std::ranges::sort(added, {}, &UploadFile::nameBytes);
        for (UploadFile &file : added) {
            file.isHidden = file.nameBytes.startsWith('.') || file.nameBytes.contains("/.")
                            || platform::isMarkedHidden(filePathOf(file.path.toStdString()));
        }
    }

    void addEntries(const Folder &folder)
    {
        std::error_code error;
        std::vector<Folder> links;
        const std::vector<fs::path> entries = platform::entriesOf(folder.path, error);
        if (entries.empty() && !error && !folder.name.empty())
            m_list.emptyFolders << leftOutText(folder.name, Tr::tr("it is an empty folder"));
        for (const fs::path &path : entries) {
            if (m_progress && !m_progress(kUnknownProgress))
                throw ListingCancelled();
            const fs::path name = folder.name / path.filename();
            std::error_code fault;
            const bool isLink = platform::isLink(path);
            const fs::file_type type = platform::typeOf(path, fault);
            if (const QString reason = isLink ? reasonNotToFollow(path) : QString();
                !reason.isEmpty())
                m_list.leftOut << leftOutText(name, reason);
            else if (type == fs::file_type::regular || fault == std::errc::permission_denied)
                addFile(path, name);
            else if (type != fs::file_type::directory)
                m_list.leftOut << leftOutText(name, Tr::tr("it is no plain file or folder"));
            else if (isLink)
                links.push_back({path, name});
            else
                m_waiting.push_front({path, name});
        }
        if (error)
            addFile(folder.path, folder.name.empty() ? folder.path.filename() : folder.name);
        // Links wait until last, so that a folder goes by its real name.
        std::ranges::sort(links, {}, &Folder::name);
        m_waiting.insert(m_waiting.end(), links.begin(), links.end());
    }

    /// Empty if the link is to be followed.
    QString reasonNotToFollow(const fs::path &link)
    {
        std::error_code error;
        const fs::path target = platform::realPath(link, error);
        if (error == std::errc::permission_denied && m_links == OutwardLinks::Followed)
            return {}; // It fails as unreadable.
        if (error)
            return Tr::tr("it is a link that cannot be followed");
        if (isAtOrBelow(target, m_root))
            return {};
        // That is a loop, and would also take in the folder's neighbours.
        if (isAtOrBelow(m_root, target))
            return Tr::tr("it is a link to a folder above");
        if (m_links == OutwardLinks::Followed)
            return {};
        m_list.hasOutwardLinks = true;
        return Tr::tr("it is a link that leads outside the folder");
    }

    void addFile(const fs::path &path, const fs::path &name)
    {
        const QByteArray nameBytes = bytesOfPath(name);
        if (const auto [first, isNew] = m_names.try_emplace(path.native(), nameBytes); !isNew) {
            if (first->second != nameBytes) {
                m_list.leftOut << leftOutText(
                    name, Tr::tr("the same file is sent as %1")
                              .arg(printable(QString::fromUtf8(first->second))));
            }
            return;
        }
        if (std::ssize(m_list.files) == kMaxLiveJobs) {
            throw InputError(
                Tr::tr("there are more files than the limit of %1").arg(formatCount(kMaxLiveJobs)));
        }
        std::error_code error;

        const qint64 size = platform::sizeOf(path, error);
        m_list.files.push_back({bytesOfPath(path), nameBytes, QString::fromUtf8(nameBytes),
                                error ? 0 : size, platform::modifiedNsOf(path)});
    }

    OutwardLinks m_links;
    const Progress &m_progress;
    FileList m_list;
    fs::path m_root;                                     ///< The given folder that is being listed.
    std::map<fs::path::string_type, QByteArray> m_names; ///< Of the files so far, by path.
    std::deque<Folder> m_waiting;
};

} // namespace

FileList collectFiles(const QStringList &paths, OutwardLinks links, const Progress &progress)
{
    FileCollector collector(links, progress);
    try {
        for (const fs::path &path : nativePathsOf(paths))
            collector.add(path);
    } catch (const ListingCancelled &) {
        return {};
    }
    return collector.take();
}

QStringList firstOfMany(const QStringList &leftOut)
{
    constexpr qsizetype kMaxNamed = 2;
    if (leftOut.size() <= kMaxNamed)
        return leftOut;
    return leftOut.first(kMaxNamed - 1)
           << Tr::tr("%1 more are left out.").arg(formatCount(leftOut.size() - kMaxNamed + 1));
}

QString describeHiddenFiles(const std::vector<UploadFile> &files)
{
    const auto count = std::ranges::count(files, true, &UploadFile::isHidden);
    if (count == 0)
        return {};
    const QString first = printable(std::ranges::find(files, true, &UploadFile::isHidden)->name);
    return count == 1 ? Tr::tr("The upload includes 1 hidden file: %1.").arg(first)
                      : Tr::tr("The upload includes %1 hidden files, such as %2.")
                            .arg(formatCount(count), first);
}

} // namespace qs
