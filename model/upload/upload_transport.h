#pragma once

#include "embedded_server.h"
#include "file_answer.h"
#include "file_transfer.h"
#include "live_run.h"
#include "webdav_folders.h"

namespace qs {

/// Sends the files of an upload to its destination: a URL, or the embedded server.
class UploadTransport final : public Transport
{
public:
    /// For a run of the upload's `uploadScenario`. For tus and S3 it makes a `ResumableTransport`.
    /// `mayRetry` is as for `ResumableTransport`.
    static TransportMaker maker(std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer,
                                bool mayRetry = false);
    /// How many files can be in flight.
    static int capacityFor(const Destination &destination);

    UploadTransport(std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer,
                    const Scenario &scenario, const RunClock &clock, EventSink &events);

    int capacity() const override { return m_client.capacity(); }
    const Link *model() const override { return m_embedded ? &m_embedded->model() : nullptr; }
    void open(int connections) override;
    void send(const Request &request, bool paced) override;
    void allow(AttemptId id, qint64 bytes) override;
    void abort(AttemptId id) override;
    void changeServer(const ServerChange &change) override;
    bool hasReachedServer(AttemptId id) const override;
    /// A file that hangs is given up in the end.
    bool waitsForever(AttemptId /*id*/) const override { return false; }

private:
    struct Sending
    {
        FileTransfer::Target target;
        bool paced = false;
        bool isResend = false;
        FileTransfer *transfer = nullptr; ///< Null while another attempt makes its folder.
        QUrl folder = {};                 ///< The one that `transfer` makes, if any.
    };

    UploadFile fileOf(JobId job) const;
    void proceed(AttemptId id);
    void wakeWaiting();
    FileTransfer &makeTransfer(AttemptId id, FileTransfer::Target target);
    void makeFolder(AttemptId id, const QUrl &folder);
    void sendFile(AttemptId id, Status folderRefusal);
    void finish(AttemptId id, const TransferEnd &end);

    std::shared_ptr<const Upload> m_upload;
    FileAnswerSink m_onAnswer;
    std::unique_ptr<EmbeddedServer> m_embedded; ///< Null for an upload to a URL.
    HttpClient m_client;
    WebDavFolders m_folders;
    QByteArray m_signedTarget;
    qint64 m_partBytes; ///< Only the embedded server takes parts.
    bool m_hasRetries;
    std::map<AttemptId, Sending> m_sending;
    std::set<JobId> m_resentJobs; ///< Their next attempt gets a new connection.
};

/// Runs an upload's `uploadScenario` to its end on this thread.
RunEnd runUpload(const Scenario &scenario, std::vector<EventSink *> sinks, const RunBounds &bounds,
                 std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer);

} // namespace qs
