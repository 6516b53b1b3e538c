#pragma once

#include "program.h"

#include <QTemporaryDir>

#include <filesystem>
#include <set>

namespace qs {

/// A temporary folder in which a program runs alone. It has a copy of the program and of its own
/// imports, and reaches the same `node_modules`. All that is in it goes with this object.
class FreshFolder
{
public:
    /// Throws an `InputError` if the temporary
    /// folder is missing or full.
    FreshFolder(const Program &program, const std::vector<std::filesystem::path> &imports);
    ~FreshFolder();
    Q_DISABLE_COPY_MOVE(FreshFolder)

    /// The copy.
    const Program &program() const { return m_program; }

    /// Removes whatever the program has made there.
    void clean() const;
    /// With no mention of where the folder is.
    QString withoutPath(QString text) const;

private:
    /// Where the copy of a file goes. It makes the folders on the way.
    std::filesystem::path place(const std::filesystem::path &original);
    void removeMadeIn(const std::filesystem::path &folder) const;

    QTemporaryDir m_top;
    std::filesystem::path m_root;
    std::set<std::filesystem::path> m_placed; ///< What was put there, and the folders on the way.
    Program m_program;
};

} // namespace qs
