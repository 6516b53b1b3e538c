#include "resumable_transport.h"

#include "s3_upload.h"
#include "tus_upload.h"

namespace qs {
namespace {

// S3's headers are signed, and differ from request to request.
Endpoint sharedByRequests(const Destination &destination)
{
    Endpoint endpoint = destination;
    if (destination.protocol == Protocol::S3)
        endpoint.headers.clear();
    return endpoint;
}

} // namespace

ResumableTransport::ResumableTransport(std::shared_ptr<const Upload> upload,
                                       FileAnswerSink onAnswer, bool mayRetry)
    : m_upload(std::move(upload)), m_onAnswer(std::move(onAnswer)), m_mayRetry(mayRetry),
      m_client(sharedByRequests(m_upload->destination),
               {.stallTimeout = m_upload->destination.stallTimeout,
                .readsWholeAnswers = m_upload->destination.protocol == Protocol::S3})
{}

void ResumableTransport::open(int /*connections*/)
{
    QTimer::singleShot(0, this, &Transport::ready);
}

std::optional<BegunParts> ResumableTransport::begunPartsOf(JobId job) const
{
    if (const auto kept = m_open.find(job); kept != m_open.end() && keeps(*kept->second))
        return kept->second->begunParts();
    return ResumableUpload::begunPartsOf(*m_upload, m_upload->files[indexOf(job)]);
}

ResumableTransport::Owned ResumableTransport::begin(JobId job)
{
    const UploadFile &file = m_upload->files[indexOf(job)];
    Owned owned;
    if (m_upload->destination.protocol == Protocol::Tus)
        owned.reset(new TusUpload(m_client, *m_upload, file));
    else
        owned.reset(new S3Upload(m_client, *m_upload, file));
    ResumableUpload *upload = owned.get();
    upload->setParent(&m_parentOfUploads);

    connect(upload, &ResumableUpload::requestSent, this, [this, job] { emit requestSent({job}); });
    connect(upload, &ResumableUpload::progressed, this, &Transport::progressed);
    connect(upload, &ResumableUpload::foundParts, this,
            [this, job](const std::vector<bool> &stored) { emit foundParts(job, stored); });
    connect(upload, &ResumableUpload::noted, this,
            [this, job](const QString &sentence) { m_onAnswer({.file = job, .note = sentence}); });
    connect(upload, &ResumableUpload::finished, this,
            [this, upload](AttemptId id, PartNumber part, const TransferEnd &end) {
                finish(*upload, id, part, end);
            });
    connect(upload, &ResumableUpload::tidied, this, [this] {
        std::erase_if(m_tidying, [](const Owned &each) { return !each->isTidyingUp(); });
        emit serverAdvanced();
    });
    return owned;
}

void ResumableTransport::send(const Request &request, bool /*paced*/)
{
    Owned &upload = m_open[request.id.job];
    if (!upload)
        upload = begin(request.id.job);
    upload->send(request.id, std::max<PartNumber>(request.part, 1));
}

void ResumableTransport::finish(const ResumableUpload &upload, AttemptId id, PartNumber part,
                                const TransferEnd &end)
{
    m_onAnswer({id.job, end.answer.version, end.answer.message});
    if (const qint64 unsent = upload.layout().bytesOf(part) - end.bytesSent; unsent > 0)
        emit cutShort(id, unsent);
    emit replied(
        {id, end.answer.status, {}, end.answer.retryAfter, end.needsResend, end.isTransient});
}

void ResumableTransport::abort(AttemptId id)
{
    if (const auto found = m_open.find(id.job); found != m_open.end())
        found->second->abort(id);
}

void ResumableTransport::closeJob(JobId job)
{
    const auto found = m_open.find(job);
    if (found != m_open.end() && !keeps(*found->second))
        close(std::move(m_open.extract(found).mapped()));
}

void ResumableTransport::closeAllJobs()
{
    for (auto &[job, upload] : std::exchange(m_open, {}))
        close(std::move(upload));
}

void ResumableTransport::close(Owned upload)
{
    upload->close();
    if (upload->isTidyingUp())
        m_tidying.push_back(std::move(upload));
}

} // namespace qs
