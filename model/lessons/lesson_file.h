#pragma once

#include "lesson.h"

// Where lessons come from, and what is handed out.

namespace qs {

inline constexpr int kLessonVersion = 1;

struct LessonLanguage
{
    Language language;
    const char *key; ///< In a lesson file, and on the command line.
    const char *name;
    const char *ending;
};

inline constexpr std::array<LessonLanguage, 2> kLessonLanguages{
    {{Language::JavaScript, "javascript", "JavaScript", ".js"},
     {Language::Python, "python", "Python", ".py"}}};

struct LessonEntry
{
    QString id;
    QString title;
    QString path;
    QStringList languages; ///< The keys of those of its coding exercise.
};

/// The built-in course, in order.
const std::vector<LessonEntry> &course();

/// By its id, or from a file. The programs that it names are read in, so it stands alone.
Json loadLessonJson(const QString &source);
Lesson loadLesson(const QString &source);

/// Without its solutions, and with its hidden servers encoded.
Json handoutOf(Json lesson);
Json withoutSolutions(Json lesson);
/// Throws an `InputError`, as it does for a lesson that is too large to be opened again.
void saveLesson(const QString &path, const Json &lesson);

} // namespace qs
