#include "fresh_folder.h"

#include "files.h"
#include "native_paths.h"
#include "temporary_folder.h"

#include <QDir>

namespace qs {
namespace {

namespace fs = std::filesystem;

/// Those in which Node would look for a library, the farthest first.
std::vector<fs::path> libraryFoldersOf(const fs::path &file)
{
    std::vector<fs::path> found;
    fs::path folder;
    for (const fs::path &part : file.parent_path()) {
        folder /= part;
        if (std::error_code error; fs::is_directory(folder / "node_modules", error))
            found.push_back(folder / "node_modules");
    }
    return found;
}

} // namespace

FreshFolder::FreshFolder(const Program &program, const std::vector<fs::path> &imports)
    : m_top(makeTemporaryFolder()), m_folder(QDir(m_top.path()).filesystemCanonicalPath()),
      m_program(program)
{
    const fs::path original = fs::absolute(program.path.empty() ? program.name : program.path);
    const auto place = [this](const fs::path &name) {
        fs::path path = m_folder;
        for (const fs::path &part : name)
            m_placed.insert(path /= part);
        fs::create_directories(path.parent_path());
        return path;
    };
    try {
        for (const fs::path &libraries : libraryFoldersOf(original)) {
            fs::create_directory_symlink(libraries, place("node_modules"));
            m_folder = place("in");
        }
        // No module has such a name, so the copy hides none.
        m_program.path = place("the-answer" + fs::path(program.name).extension().string()).string();
        m_program.runsAlone = true;
        for (const fs::path &name : imports)
            fs::copy_file(original.parent_path() / name, place(name));
        // It says whether the other files are modules.
        if (const fs::path package = original.parent_path() / "package.json";
            !imports.empty() && fs::exists(package))
            fs::copy_file(package, place("package.json"), fs::copy_options::skip_existing);
    } catch (const fs::filesystem_error &error) {
        throw InputError(
            shownPath(error.path1()),
            Tr::tr("cannot be copied to the temporary folder %1: %2")
                .arg(QDir::tempPath(), QString::fromStdString(error.code().message())));
    }
    saveFile(QString::fromStdString(m_program.path),
             [&](QIODevice &file) { put(file, program.source); });
}

FreshFolder::~FreshFolder()
{
    clean();
}

void FreshFolder::clean() const
{
    removeMadeIn(QDir(m_top.path()).filesystemCanonicalPath());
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
        .remove(shownPath(m_folder) + u'/');
}

} // namespace qs
