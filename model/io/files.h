#pragma once

#include "input_error.h"
#include "progress.h"

#include <QFile>

#include <filesystem>
#include <functional>

namespace qs {

/// Opens `path`, or standard input for `-`. Its errors do not name the path.
void openForReading(QFile &file, const QString &path);

/// The rest of `device` as UTF-8, whichever Unicode encoding its byte order mark names.
std::string readText(QIODevice &device, std::int64_t maxBytes);

/// Where progress and unsaved work are kept. `XDG_DATA_HOME` moves it, on every system.
QString dataFolder();

/// Whether `path` is written to and never replaced: a pipe, a device, or whatever standard output
/// or standard error is.
bool isStream(const QString &path);

/// Where a file is or would be made, with every link followed. It is only to be compared.
std::filesystem::path placeOfFile(const QString &path);

/// Whether two paths lead to one plain file, by any kind of link, or would if it were made.
bool isSameFile(const QString &one, const QString &other);

/// Replaces `path` with what `write` puts out, or leaves it as it was and throws.
/// If `progress` cancels, which it can do at any `put`, that too leaves the file, and gives false.
bool saveFile(const QString &path, const std::function<void(QIODevice &)> &write,
              const Progress &progress = {});

/// Throws what `saveFile` would for a place that cannot be written or is full, before long work is
/// done.
void checkWritable(const QString &path);

/// Ends the writing of a file that `saveFile` will not keep, by an exception that this catches.
void put(QIODevice &device, std::string_view text);

} // namespace qs
