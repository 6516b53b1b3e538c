#pragma once

#include <QStringList>

namespace qs {

/// The student whom Moodle names in a part of the path; empty if it names none.
QString studentNamedByMoodle(const QString &path);
/// The same, or the login by which Blackboard or Canvas names them.
QString studentNamedByPlatform(const QString &path);

/// A file's name without its endings, and without what copying adds, such as ` (1)`.
QString plainStemOf(const QString &fileName);
/// Whether any student might give a file or a folder this name, such as `main` or `src`.
bool namesNobody(const QString &stem, const QString &lessonId);

/// Whose answer the file at `path` may be, the likeliest first, and then in other spellings.
/// `ownFolder` is the name of its student's or its group's folder, if it has one.
QStringList studentsNamedBy(const QString &path, const QString &ownFolder, const QString &lessonId);

} // namespace qs
