#pragma once

#include "program.h"

#include <QStringList>

#include <filesystem>
#include <optional>

namespace qs {

inline constexpr int kMaxAnswers = 10'000;

/// What a student has handed in: a program, settings, or something that cannot be marked.
struct AnswerFile
{
    std::filesystem::path path;
    std::optional<Language> language = {}; ///< Set for a program.
    QString problem = {};                  ///< Why it is neither a program nor settings.
    /// Its student's or its group's; empty if it lies in the whole class's.
    std::filesystem::path ownFolder = {};
    std::vector<std::filesystem::path> imports = {}; ///< The files that a program needs.
    /// Whose numbers it may have, the likeliest first. With none, it has the lesson's own.
    QStringList students = {};

    bool owns(const std::filesystem::path &other) const;
};

struct AnswerList
{
    std::vector<AnswerFile> answers;
    QStringList notes; ///< They name all that is left out.

    /// Whether `path` is an answer, or a file that one imports.
    bool reads(const QString &path) const;
};

/// Each file as it is named, and in place of a folder the files in it and below it, by name. Left
/// out are the file at `marks`, what systems and tools put into folders, and whatever else a
/// student has handed in beside an answer. Throws an `InputError` if there are no answers, or too
/// many.
AnswerList listAnswers(const QStringList &filesAndFolders, const QString &lessonId,
                       const QString &marks);

/// With a permit to run. Throws an `InputError`.
Program loadAnswerProgram(const AnswerFile &answer);

} // namespace qs
