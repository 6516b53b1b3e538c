#pragma once

#include "progress.h"

#include <QStringList>

#include <vector>

namespace qs {

struct UploadFile
{
    QByteArray path;      ///< As the file system has it, which need not be UTF-8.
    QByteArray nameBytes; ///< Below the folder that was given. The server gets these.
    QString name;         ///< The same, for people.
    qint64 size = 0;
    qint64 modifiedNs = 0; ///< Since 1970.
    /// It was found in a folder, and is marked as hidden or has a part that begins with a dot.
    bool isHidden = false;
};

/// What becomes of a link in a folder that leads outside that folder.
enum class OutwardLinks : std::uint8_t { LeftOut, Followed };

struct FileList
{
    std::vector<UploadFile> files;
    /// A sentence for each link, pipe or device in a folder that is not sent, with the reason.
    QStringList leftOut;
    bool hasOutwardLinks = false; ///< Among those that are left out.
    QStringList emptyFolders;     ///< The same for each folder that has nothing in it.
};

/// The files that `paths` name, and those in the folders among them, each folder's sorted by name.
/// No folder is entered twice. If `progress` cancels, the list is empty. Throws an `InputError`.
FileList collectFiles(const QStringList &paths, OutwardLinks links = OutwardLinks::LeftOut,
                      const Progress &progress = {});

/// The first few of a `FileList`'s sentences, and one that counts the rest.
QStringList firstOfMany(const QStringList &leftOut);

/// `The upload includes 2 hidden files, such as .env.`, or nothing if none is.
QString describeHiddenFiles(const std::vector<UploadFile> &files);

} // namespace qs
