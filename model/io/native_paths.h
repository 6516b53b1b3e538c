#pragma once

#include <QStringList>

#include <filesystem>

// A file's name need not be UTF-8, and Qt can neither list nor open one that is not.

namespace qs {

/// Never let a `std::string` become a path by itself: on Windows that garbles all but ASCII.
std::filesystem::path filePathOf(const QString &text);
std::filesystem::path filePathOf(const std::string &bytes);

/// On Windows, whose shells leave `*` and `?` to the program.
QStringList withWildcardsExpanded(const QStringList &given);

/// The paths that these arguments or dropped files stand for. Throws an `InputError` if a name that
/// is not UTF-8 could be any of several.
std::vector<std::filesystem::path> nativePathsOf(const QStringList &given);

/// Absolute, and without `.` or `..`. Links stay as they are.
std::filesystem::path fullPathOf(const std::filesystem::path &path);
/// By their names alone.
bool isAtOrBelow(const std::filesystem::path &path, const std::filesystem::path &folder);

/// For people: a byte that is not UTF-8 shows as a mark.
QString shownPath(const std::filesystem::path &path);

QString causeOf(const std::error_code &error);
/// That of `errno`.
QString lastCause();

/// As `readText`. Its errors do not name the path.
std::string readTextFile(const std::filesystem::path &path, std::int64_t maxBytes);
/// The text of the file's first bytes, to tell what it is. Empty if it cannot be read.
QString readStartOfFile(const std::filesystem::path &path);

} // namespace qs
