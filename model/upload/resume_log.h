#pragma once

#include "unfinished_uploads.h"
#include "upload.h"

#include <QFile>
#include <QHash>
#include <QLockFile>

#include <atomic>
#include <map>

namespace qs {

/// The files that servers have confirmed, and the parts of those under way, as one line of JSON
/// each. A line names its destination and its credentials by digests, since both hold secrets.
class ResumeLog
{
public:
    /// Reads the log, if there is one, and changes nothing. Throws an `InputError`, also for a file
    /// that is no such log, or while another process uses it for this destination.
    ResumeLog(const QString &path, const Destination &destination);

    /// Takes out the files that the destination has confirmed as they are now, or may have: see
    /// `doubt`. Returns sentences that say so.
    QStringList skipConfirmed(std::vector<UploadFile> &files);
    /// Why this destination may lack some of those files; empty if it has them all. Unless the user
    /// vouches for them, the upload must not begin.
    QString doubt() const;

    /// Creates the log, and binds the files in doubt to this destination. Throws an `InputError`.
    void begin();
    // Each writes at once, so that a crash loses nothing.
    void append(const UploadFile &file);
    void appendBegun(const UploadFile &file, const QByteArray &place, qint64 partBytes);
    void appendPart(const QByteArray &place, PartNumber part, const SentPart &sent);
    void appendRefusal(const QByteArray &place);
    /// Null if there is none. It holds until the next line about the file is written.
    const UnfinishedUpload *unfinishedUploadOf(const UploadFile &file) const
    {
        return m_unfinished.find(file);
    }
    /// Whether a line could not be written. Any thread may ask.
    bool hasFailed() const { return m_failed; }

private:
    /// What a line says of its file. Of several lines, the last in this list counts.
    enum class Entry : std::uint8_t {
        NoDestination,
        OtherDestination,
        UnknownCredentials,
        OtherCredentials,
        Confirmed,
    };

    void read();
    /// Its unfinished upload, under the present credentials.
    void appendAnew(const UploadFile &file);
    void write(const QByteArray &line);
    void remember(const QByteArray &line);
    std::optional<Entry> entryFor(const UploadFile &file) const;

    QFile m_file;
    std::shared_ptr<QLockFile> m_lock;
    std::atomic<bool> m_failed{false};
    QByteArray m_destinationField; ///< `,"to":"…"`
    QByteArray m_ending;           ///< Of each new line, from that field on.
    /// Of lines without `as`, whose digest has every header but a login.
    QByteArray m_olderEnding;
    bool m_hasLogin;
    bool m_isForTus;
    UnfinishedUploads m_unfinished;
    std::vector<UploadFile> m_begunInDoubt;
    bool m_endsInMidLine = false;
    QHash<QByteArray, Entry> m_entries; ///< By their lines without endings, until `skipConfirmed`.
    std::map<Entry, std::vector<UploadFile>> m_inDoubt;
};

} // namespace qs
