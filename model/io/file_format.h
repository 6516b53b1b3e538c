#pragma once

#include <QString>

// What a file holds, so that an output does not take the place of something else.

namespace qs {

enum class FileFormat : std::uint8_t {
    Program,
    Scenario,
    Lesson,
    Recording,
    ResumeLog,
    Csv,
    Har,
    TraceEvents,
    Picture,
    Page,
};

/// Whether the ending of `name` belongs to some format. `.txt` and unknown endings belong to none.
bool hasEndingOfAFormat(const QString &name);

/// What the existing file at `path` is, such as `a program` or `a .pdf file`; empty if that cannot
/// be told. A link counts as the file that it leads to.
QString describeFile(const QString &path);

/// Whether the existing file at `path` is, by its ending or by what it holds, no file of `format`.
bool isOfAnotherFormat(const QString &path, FileFormat format);

} // namespace qs
