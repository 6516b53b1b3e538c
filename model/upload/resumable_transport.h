#pragma once

#include "file_answer.h"
#include "resumable_upload.h"
#include "transport.h"

namespace qs {

/// Sends the files of an upload to a tus server or to S3.
class ResumableTransport final : public Transport
{
public:
    ResumableTransport(std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer);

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
    void finish(const ResumableUpload &upload, AttemptId id, PartNumber part,
                const TransferEnd &end);

    std::shared_ptr<const Upload> m_upload;
    FileAnswerSink m_onAnswer;
    HttpClient m_client;
    QObject m_parentOfUploads; ///< So that none outlives the client.
    std::map<JobId, Owned> m_open;
    std::vector<Owned> m_tidying; ///< Of jobs that have ended.
};

} // namespace qs
