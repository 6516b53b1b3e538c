#pragma once

#include "json.h"
#include "part_layout.h"
#include "upload_files.h"

#include <QHash>
#include <QSet>

#include <map>

namespace qs {

struct SentPart
{
    QByteArray md5;
    QByteArray tag = {}; ///< S3's ETag.

    bool operator==(const SentPart &) const = default;
};

/// A tus or S3 upload that has been created, and not confirmed.
struct UnfinishedUpload
{
    // Of the file at that time.
    qint64 size = 0;
    qint64 modifiedNs = 0;

    QByteArray place; ///< Its URL or its id.
    qint64 partBytes = 1;
    bool hasOtherCredentials = false;
    std::map<PartNumber, SentPart> parts = {};
    bool endWasRefused = false; ///< The server answered its last part with an error.

    bool isOf(const UploadFile &file) const
    {
        return file.size == size && file.modifiedNs == modifiedNs;
    }
    std::vector<PartNumber> storedParts() const;
};

/// The lines of a resume log that keep the place inside a file, for one destination.
class UnfinishedUploads
{
public:
    static constexpr auto kBegunOpening = R"({"begun":")";

    /// `key` hides the places, since whoever has a tus upload's URL may write to it.
    explicit UnfinishedUploads(QByteArray key = {}) : m_key(std::move(key)) {}

    /// Up to the fields that name the destination.
    QByteArray openingOfBegun(const UploadFile &file, const QByteArray &place,
                              qint64 partBytes) const;
    QByteArray lineOfPart(const QByteArray &place, PartNumber part, const SentPart &sent) const;
    QByteArray lineOfRefusal(const QByteArray &place) const;

    /// Takes each line that is for this destination, or that names none.
    void read(const QByteArray &line, bool hasOtherCredentials);
    void readForOtherDestination(const QByteArray &line);
    /// Sentences about those with which an upload of `files` does not go on.
    QStringList notesOnOthers(const std::vector<UploadFile> &files) const;
    /// Null if there is none. It may be of an earlier version of the file.
    const UnfinishedUpload *find(const UploadFile &file) const;

private:
    QByteArray idOf(const QByteArray &place) const;
    /// Also undoes itself.
    QByteArray masked(QByteArray text, const QByteArray &id) const;

    QByteArray m_key;
    std::map<QByteArray, UnfinishedUpload> m_byFile;
    QHash<QByteArray, QByteArray> m_filesById;
    QSet<QByteArray> m_filesBegunElsewhere;
};

/// The fields with which a line of the log names a file.
Json logEntryOf(const UploadFile &file, const char *pathKey);

} // namespace qs
