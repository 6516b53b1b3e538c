#include "fresh_folder.h"

#include "file_system.h"
#include "files.h"
#include "native_paths.h"
#include "temporary_folder.h"

#include <QDir>

namespace qs {

namespace fs = std::filesystem;

namespace {

fs::path realPathOf(const QTemporaryDir &folder)
{
    std::error_code error;
    return platform::realPath(filePathOf(folder.path()), error);
}

} // namespace

FreshFolder::FreshFolder(const Program &program, const std::vector<fs::path> &imports)
    : m_top(makeTemporaryFolder()), m_root(realPathOf(m_top)), m_program(program)
{
    const fs::path original =
        fullPathOf(filePathOf(program.path.empty() ? program.name : program.path));
    try {
        // No module has such a name, so the copy hides none.
        const fs::path name = fs::path("the-answer") += filePathOf(program.name).extension();
        m_program.path = platform::bytesOf(place(original.parent_path() / name));
        m_program.runsAlone = true;
        for (const fs::path &path : imports)
            fs::copy_file(path, place(path));
        for (fs::path folder = original; folder.has_relative_path();) {
            folder = folder.parent_path();
            std::error_code error;
            if (const fs::path path = folder / "node_modules"; fs::is_directory(path, error)) {
                m_program.libraryFolders.push_back(platform::bytesOf(path));
                platform::linkFolder(path, place(path));
            }
            // It says whether the imported files are modules.
            if (const fs::path path = folder / "package.json";
                !imports.empty() && fs::is_regular_file(path, error))
                fs::copy_file(path, place(path), fs::copy_options::skip_existing);
        }
    } catch (const fs::filesystem_error &error) {
        throw InputError(
            shownPath(error.path1()),
            Tr::tr("cannot be copied to the temporary folder: %1").arg(causeOf(error.code())));
    }
    saveFile(QString::fromStdString(m_program.path),
             [&](QIODevice &file) { put(file, program.source); });
}

// Each file has the same path below the root as it has below `/`, so relative paths still hold.
fs::path FreshFolder::place(const fs::path &original)
{
    fs::path path = m_root;
    for (const fs::path &part : original.relative_path())
        m_placed.insert(path /= filePathOf(shownPath(part)));
    fs::create_directories(path.parent_path());
    return path;
}

FreshFolder::~FreshFolder()
{
    clean();
}

void FreshFolder::clean() const
{
    removeMadeIn(m_root);
}

void FreshFolder::removeMadeIn(const fs::path &folder) const
{
    std::error_code error;
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, error);
    for (const fs::path &path : platform::entriesOf(folder, error)) {
        if (!platform::isLink(path) && platform::typeOf(path, error) == fs::file_type::directory)
            removeMadeIn(path);
        if (!m_placed.contains(path))
            fs::remove(path, error);
    }
}

QString FreshFolder::withoutPath(QString text) const
{
    const QString path = QString::fromStdString(m_program.path);
    const QString name = QString::fromStdString(m_program.name);
    return text.replace(path, name)
        .replace(QDir::toNativeSeparators(path), name)
        .remove(shownPath(m_root))
        .remove(QDir::toNativeSeparators(shownPath(m_root)));
}

} // namespace qs
