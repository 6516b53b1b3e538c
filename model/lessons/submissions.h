#pragma once

#include "answer_files.h"

namespace qs {

/// Works out which of the files belong together. Each program gets its imports. A file that is only
/// part of an answer, or lies beside one, loses its row and is named in a note.
void groupSubmissions(AnswerList &list, const QString &lessonId);

/// Gives each answer the students that its path may stand for.
void readStudentsFromNames(std::vector<AnswerFile> &answers, const QString &lessonId);

} // namespace qs
