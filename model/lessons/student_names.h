#pragma once

#include <QStringList>

namespace qs {

/// The student whom Moodle names in a part of the path; empty if it names none.
QString studentNamedByMoodle(const QString &path);

/// A file's name without its endings, and without what copying adds, such as ` (1)`.
QString plainStemOf(const QString &fileName);

/// Whose answer the file at `path` may be, the likeliest first. `hasOwnFolder` says that its folder
/// is not the whole class's.
QStringList studentsNamedBy(const QString &path, const QString &lessonId, bool hasOwnFolder);

} // namespace qs
