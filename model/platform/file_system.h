#pragma once

#include <QString>

#include <cstdio>
#include <filesystem>
#include <vector>

// Use these in place of their like in `std::filesystem`, which with MinGW reads narrow text as
// Latin-1, sees no links, drops a slash of `\\server\share`, and gives a file's time in seconds.
// For a folder whose path is too long, it lists the working folder.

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

/// What is in a folder, in no order. After an error it may be a part.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path &folder,
                                             std::error_code &error);
/// Links are followed.
std::filesystem::file_type typeOf(const std::filesystem::path &path, std::error_code &error);
/// Of a plain file.
std::int64_t sizeOf(const std::filesystem::path &path, std::error_code &error);
/// The form in which a stream can open it, however long it is.
std::filesystem::path pathToOpen(const std::filesystem::path &path);

/// A symbolic link, or a junction.
bool isLink(const std::filesystem::path &path);
/// Throws a `filesystem_error`. It does nothing on Windows, where a symbolic link takes a
/// privilege, and Qt would empty a junction's target when it removes the folder around it.
void linkFolder(const std::filesystem::path &target, const std::filesystem::path &link);
/// Whether it has an attribute that hides it, whatever its name.
bool isMarkedHidden(const std::filesystem::path &path);
/// Since 1970, or 0 if that cannot be told.
qint64 modifiedNsOf(const std::filesystem::path &path);

/// Whether it names a pipe or a device.
bool isDevice(const QString &path);
/// Whether `stream`, which is one of the three standard ones, leads to the plain file at `path`.
bool leadsTo(std::FILE *stream, const QString &path);

enum class Obstacle : std::uint8_t { None, ForbiddenName, OpenElsewhere };
/// What keeps a file from being saved there on Windows, and on no other system.
Obstacle obstacleToSaving(const QString &path);

} // namespace qs::platform
