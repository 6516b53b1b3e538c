#pragma once

#include "embedded_server.h"
#include "live_run.h"
#include "upload_route.h"
#include "webdav_folders.h"

namespace qs {

class FileTransfer;
struct TransferEnd;

/// Sends the files of an upload to its destination: a URL, or the embedded server.
class UploadTransport final : public Transport
{
public:
    /// For a run of the upload's `uploadScenario`.
    static TransportMaker maker(std::shared_ptr<const Upload> upload);

    UploadTransport(std::shared_ptr<const Upload> upload, const Scenario &scenario,
                    const RunClock &clock, EventSink &events);
    ~UploadTransport() override;

    int capacity() const override { return m_route.managers().capacity(); }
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
        UploadFile file;
        QNetworkRequest request;
        bool paced = false;
        bool isResend = false;
        FileTransfer *transfer = nullptr; ///< Null while another attempt makes its folder.
        QUrl folder = {};                 ///< The one that `transfer` makes, if any.
    };

    void proceed(AttemptId id);
    void wakeWaiting();
    FileTransfer &makeTransfer(AttemptId id, const QNetworkRequest &request,
                               std::optional<UploadFile> file);
    void makeFolder(AttemptId id, const QUrl &folder);
    void sendFile(AttemptId id, Status folderRefusal);
    void finish(AttemptId id, const TransferEnd &end);

    std::shared_ptr<const Upload> m_upload;
    std::unique_ptr<EmbeddedServer> m_embedded; ///< Null for an upload to a URL.
    UploadRoute m_route;
    WebDavFolders m_folders;
    bool m_hasRetries;
    std::map<AttemptId, Sending> m_sending;
    std::set<JobId> m_resentJobs; ///< Their next attempt gets a new connection.
};

/// Runs an upload's `uploadScenario` to its end on this thread.
RunEnd runUpload(const Scenario &scenario, std::vector<EventSink *> sinks, const RunBounds &bounds,
                 std::shared_ptr<const Upload> upload);

} // namespace qs
