#pragma once

#include <QStringList>

#include <cstdio>
#include <filesystem>

// Use these in place of their like in `std::filesystem`, which with MinGW reads narrow text as
// Latin-1, sees no links, drops a slash of `\\server\share`, and gives a file's time in seconds.

namespace qs::platform {

/// With `/` between its parts. It is UTF-8 on Windows, and elsewhere need not be.
std::string bytesOf(const std::filesystem::path &path);
std::filesystem::path pathOfBytes(std::string_view bytes);

std::filesystem::path absolutePath(const std::filesystem::path &path);
/// Absolute, and without `.` or `..`. Links stay as they are.
std::filesystem::path normalPath(const std::filesystem::path &path);
/// Of something that exists, with every link followed.
std::filesystem::path realPath(const std::filesystem::path &path, std::error_code &error);
/// Equal for two paths that lead to one place, or would if something were made there.
std::filesystem::path placeOf(const std::filesystem::path &path);

/// A symbolic link, or a junction.
bool isLink(const std::filesystem::path &path);
/// Whether it has an attribute that hides it, whatever its name.
bool isMarkedHidden(const std::filesystem::path &path);
/// Since 1970, or 0 if that cannot be told.
qint64 modifiedNsOf(const std::filesystem::path &path);

/// Whether it names a pipe or a device.
bool isDevice(const QString &path);
/// Whether `stream`, which is one of the three standard ones, leads to the plain file at `path`.
bool leadsTo(std::FILE *stream, const QString &path);

/// The paths that an argument stands for. Where shells leave `*` and `?` to the program, those that
/// it matches, if any; and else itself.
QStringList expandWildcards(const QString &argument);

} // namespace qs::platform
