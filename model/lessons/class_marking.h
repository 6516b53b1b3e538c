#pragma once

#include "answer_files.h"
#include "marking.h"

namespace qs {

struct MarkedAnswer
{
    QString file;
    QString student;
    Marking marking;
    bool isUnreadable = false;
    QString sameAs = {}; ///< The first earlier answer that is the same as this one, if any.

    QString detail() const { return marking.shortfalls().join(QLatin1String("; ")); }
};

/// Marks settings and programs, on all cores, for the `lesson` that was read from `json`.
/// Whatever is wrong with an answer ends in its own row,
/// and one that `progress` has kept from being marked has none. Throws an `InputError` for what is
/// no student's fault: a mistake in the lesson, a missing runtime, a full temporary folder.
std::vector<MarkedAnswer> markClass(const Json &json, const Lesson &lesson,
                                    const std::vector<AnswerFile> &answers,
                                    const Progress &progress);

void writeMarksCsv(QIODevice &file, const std::vector<MarkedAnswer> &answers);

} // namespace qs
