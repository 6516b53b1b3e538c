#pragma once

#include "file_transfer.h"
#include "messages.h"
#include "task.h"
#include "unfinished_uploads.h"

#include <map>

namespace qs {

/// One file's upload at a server that keeps its parts. The scheduler knows only the attempts at
/// parts. Whatever else the protocol needs happens within them: the first ones wait while the
/// upload is created or looked up, and the last one while it is completed. So the last part
/// succeeds only when the server has confirmed the whole file.
class ResumableUpload : public QObject
{
    Q_OBJECT

public:
    /// `upload` outlives it.
    ResumableUpload(HttpClient &client, const Upload &upload, const UploadFile &file);

    /// By the resume log; unset unless that has a confirmed part of the file.
    static std::optional<BegunParts> begunPartsOf(const Upload &upload, const UploadFile &file);

    /// Nothing is emitted before it has returned.
    void send(AttemptId id, PartNumber part);
    void abort(AttemptId id);
    /// No attempt is left or to come. An unfinished upload is removed from the server, unless the
    /// resume log keeps it.
    void close();

    /// Whether an attempt has failed in a way that a retry may mend, and closing would discard
    /// the upload.
    bool isWorthKeeping() const;
    /// As far as it is known.
    BegunParts begunParts() const;

    const PartLayout &layout() const { return m_layout; }
    bool isTidyingUp() const { return m_removals > 0 || (m_isClosed && m_step != nullptr); }

signals:
    void requestSent();
    void progressed(qs::AttemptId id, qint64 bytesOfPart);
    void finished(qs::AttemptId id, qs::PartNumber part, const qs::TransferEnd &end);
    void foundParts(const std::vector<bool> &stored);
    /// A sentence for the user, to follow the file's name.
    void noted(const QString &sentence);
    void tidied();

protected:
    using Target = FileTransfer::Target;
    using OnEnd = std::function<void(const TransferEnd &)>;

    // The protocol. Each step ends with one of the calls under "What a step comes to".
    virtual bool needsCreation() const { return true; }
    virtual bool needsDigests() const = 0;
    virtual void create() = 0;
    /// Finds out what the server has.
    virtual void lookUp() = 0;
    /// The server has every part.
    virtual void complete() = 0;
    /// Calls `transfer`, or `putBack`. `md5` is empty unless digests are needed.
    virtual void sendPart(AttemptId id, PartNumber part, const QByteArray &md5) = 0;
    /// An attempt has ended, and the server may have any amount of it.
    virtual void noteCutPart() {}
    virtual Target removalOf(const QByteArray &place) const = 0;
    /// A part of no more bytes cannot be cut into smaller ones.
    virtual qint64 leastPartBytes() const { return 1; }

    /// Sends the request of a step.
    void ask(Target target, const OnEnd &onEnd);
    /// Sends the bytes of an attempt's part from `offset` in the file on.
    void transfer(AttemptId id, Target target, qint64 offset, const OnEnd &onEnd);

    // What a step comes to.
    void noteCreated(const QByteArray &place);
    /// `bytes` is how much the server has, in whole parts or not.
    void noteFound(std::vector<bool> stored, qint64 bytes);
    void noteConfirmed(const HttpAnswer &answer);
    /// The upload is of no more use, as `end` shows. `why` is for the user.
    void startAgain(const TransferEnd &end,
                    const QString &why = Tr::tr("the server has forgotten its upload"));
    void failWaiting(const TransferEnd &end);

    // What a part's request comes to, unless that is `startAgain`.
    /// Unless the part `isStored` by now, the attempt goes on to send the rest of it.
    void notePartSent(AttemptId id, bool isStored, const HttpAnswer &answer);
    void finish(AttemptId id, TransferEnd end);
    /// Other parts must go first.
    void putBack(AttemptId id) { finish(id, {.answer = {Status::Cancelled}, .needsResend = true}); }

    /// Has the server remove the upload, while the attempts go on.
    void discard(const QByteArray &place);
    void logPart(PartNumber part, const SentPart &sent);
    static TransferEnd wrongProtocol(const TransferEnd &end, const QString &how);

    const Upload &m_upload;
    const Destination &m_destination;
    const UploadFile m_file;
    const PartLayout m_layout;
    QByteArray m_place; ///< By which the server knows the upload; empty until it has been created.
    std::map<PartNumber, SentPart> m_sentParts;
    bool m_knowsProgress = true;
    bool m_endWasRefusedBefore = false; ///< By the log, in an earlier run.

private:
    struct Attempt
    {
        PartNumber part = 0;
        qint64 bytesSent = 0;
        /// At most one is set. With neither, it waits.
        Task *digest = nullptr;
        FileTransfer *transfer = nullptr;

        bool waits() const { return digest == nullptr && transfer == nullptr; }
    };

    void proceedSoon() { m_proceeding.start(0); }
    void proceed();
    void checkLoggedUpload(const UnfinishedUpload &logged);
    void adopt(const UnfinishedUpload &logged);
    void replace(const UnfinishedUpload &logged, const QString &why);
    void startPart(AttemptId id);
    FileTransfer &makeTransfer(Target target);
    void stop(Attempt &attempt);
    std::vector<AttemptId> attemptsThatWait() const;
    bool isKeptByLog() const;
    bool needsDiscarding() const;
    void remove(const QByteArray &place, int triesLeft);
    void endRemoval(const TransferEnd &end);

    HttpClient &m_client;
    std::map<AttemptId, Attempt> m_attempts;
    std::vector<bool> m_stored;
    HttpAnswer m_lastSuccess{Status::Ok};
    const UnfinishedUpload *m_logged; ///< Until it has been checked against the file.
    Task m_check;
    FileTransfer *m_step = nullptr;
    QTimer m_proceeding;
    QString m_whyAgain; ///< The user is told once the new upload exists.
    int m_restarts = 0;
    int m_removals = 0;
    bool m_isResumed = false; ///< From the log, and the user has not been told.

    bool m_avoidsReuse = false; ///< Of connections, since one was lost, until a part is stored.
    bool m_mayGoOn = false;     ///< By the latest attempt that failed.
    bool m_hasFileChanged = false;
    bool m_isConfirmed = false;
    bool m_isClosed = false;
};

} // namespace qs
