#pragma once

#include "upload.h"

#include <QFile>
#include <QSet>

namespace qs {

/// The files that a server has confirmed, as one line of JSON each. It names no destination.
class ResumeLog
{
public:
    /// Reads the log, or creates it. Throws an `InputError`, also for a file that is no such log.
    explicit ResumeLog(const QString &path);

    /// Takes out the files that were confirmed as they are now, and counts them; and the log
    /// itself.
    std::int64_t skipConfirmed(std::vector<UploadFile> &files) const;
    /// Writes at once, so that a crash loses nothing. Returns whether it could.
    bool append(const UploadFile &file);

private:
    QFile m_file;
    QSet<QByteArray> m_lines;
};

} // namespace qs
