#pragma once

#include "file_answer.h"
#include "resumable_upload.h"
#include "transport.h"

namespace qs {

/// Sends the files of an upload to a tus server or to S3.
class ResumableTransport final : public Transport
{
public:
    /// If the user `mayRetry` a file by hand, what an outage has interrupted is kept at the server
    /// until `closeAllJobs`.
    ResumableTransport(std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer,
                       bool mayRetry);

    int capacity() const override { return m_client.capacity(); }
    const Link *model() const override { return nullptr; }
    void open(int connections) override;
    void send(const Request &request, bool paced) override;
    void allow(AttemptId /*id*/, qint64 /*bytes*/) override {}
    void abort(AttemptId id) override;
    void changeServer(const ServerChange & /*change*/) override {}
    bool hasReachedServer(AttemptId /*id*/) const override { return false; }
    bool waitsForever(AttemptId /*id*/) const override { return false; }

    std::optional<BegunParts> begunPartsOf(JobId job) const override;
    void closeJob(JobId job) override;
    void closeAllJobs() override;
    bool isTidyingUp() const override { return !m_tidying.empty(); }

private:
    /// It may still be in one of its own calls.
    struct DeleteLater
    {
        void operator()(QObject *object) const { object->deleteLater(); }
    };
    using Owned = std::unique_ptr<ResumableUpload, DeleteLater>;

    Owned begin(JobId job);
    bool keeps(const ResumableUpload &upload) const
    {
        return m_mayRetry && upload.isWorthKeeping();
    }
    void close(Owned upload);
    void finish(const ResumableUpload &upload, AttemptId id, PartNumber part,
                const TransferEnd &end);

    std::shared_ptr<const Upload> m_upload;
    FileAnswerSink m_onAnswer;
    bool m_mayRetry;
    HttpClient m_client;
    QObject m_parentOfUploads; ///< So that none outlives the client.
    std::map<JobId, Owned> m_open;
    std::vector<Owned> m_tidying; ///< Of jobs that have ended.
};

} // namespace qs
