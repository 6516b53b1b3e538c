#pragma once

#include <QString>

#include <optional>

namespace qs {

/// The lesson or the file that was opened or saved last, which Home offers to continue with.
struct LastWork
{
    enum class Kind : std::uint8_t { Lesson, File };

    Kind kind = Kind::File;
    QString source; ///< An absolute path, or the id of a lesson of the course.
    QString title;

    bool operator==(const LastWork &) const = default;
};

void rememberLesson(const QString &source, const QString &title);
void rememberFile(const QString &path);
/// Unset if there is none, or if it has gone. It reads no more than whether the file is there.
std::optional<LastWork> lastWork();

} // namespace qs
