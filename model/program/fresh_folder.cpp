#include "fresh_folder.h"

#include "files.h"
#include "native_paths.h"
#include "temporary_folder.h"

#include <QDir>

namespace qs {

namespace fs = std::filesystem;

FreshFolder::FreshFolder(const Program &program, const std::vector<fs::path> &imports)
    : m_top(makeTemporaryFolder()), m_root(QDir(m_top.path()).filesystemCanonicalPath()),
      m_program(program)
{
    const fs::path original = fullPathOf(program.path.empty() ? program.name : program.path);
    try {
        // No module has such a name, so the copy hides none.
        const std::string name = "the-answer" + fs::path(program.name).extension().string();
        m_program.path = place(original.parent_path() / name).string();
        m_program.runsAlone = true;
        for (const fs::path &path : imports)
            fs::copy_file(path, place(path));
        fs::path folder;
        for (const fs::path &part : original.parent_path()) {
            folder /= part;
            std::error_code error;
            if (const fs::path path = folder / "node_modules"; fs::is_directory(path, error))
                fs::create_directory_symlink(path, place(path));
            // It says whether the imported files are modules.
            if (const fs::path path = folder / "package.json";
                !imports.empty() && fs::is_regular_file(path, error))
                fs::copy_file(path, place(path), fs::copy_options::skip_existing);
        }
    } catch (const fs::filesystem_error &error) {
        throw InputError(shownPath(error.path1()),
                         Tr::tr("cannot be copied to the temporary folder: %1")
                             .arg(QString::fromStdString(error.code().message())));
    }
    saveFile(QString::fromStdString(m_program.path),
             [&](QIODevice &file) { put(file, program.source); });
}

// Each file has the same path below the root as it has below `/`, so relative paths still hold.
fs::path FreshFolder::place(const fs::path &original)
{
    fs::path path = m_root;
    for (const fs::path &part : original.relative_path())
        m_placed.insert(path /= shownPath(part).toStdString());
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
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (fs::is_directory(entry->symlink_status(ignored)))
            removeMadeIn(entry->path());
        if (!m_placed.contains(entry->path()))
            fs::remove(entry->path(), ignored);
    }
}

QString FreshFolder::withoutPath(QString text) const
{
    return text
        .replace(QString::fromStdString(m_program.path), QString::fromStdString(m_program.name))
        .remove(shownPath(m_root));
}

} // namespace qs
