#pragma once

#include <QString>

#include <optional>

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

inline constexpr auto kRecordingSuffix = "qsrec";
inline constexpr std::string_view kRecordingSignature = "\x89QSREC\r\n";

/// By how the file begins. Nothing is taken from a pipe or from standard input to find out.
bool isRecording(const QString &path);

/// Whether the ending of `name` belongs to some format. `.txt` and unknown endings belong to none.
bool hasEndingOfAFormat(const QString &name);

/// Of an existing file, if it is a program or begins as one of Queuescope's own files does. A link
/// counts as the file that it leads to.
std::optional<FileFormat> formatOfFile(const QString &path);
/// Such as `a program`.
QString describeFormat(FileFormat format);

/// What the existing file is, such as `a program` or `a .pdf file`, if by its ending or its content
/// it is not of `format`. Otherwise empty.
QString otherFormatOfFile(const QString &path, FileFormat format);

} // namespace qs
