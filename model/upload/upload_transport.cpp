#include "upload_transport.h"

#include "logging.h"
#include "presigned_url.h"
#include "resumable_transport.h"
#include "resume_log.h"

namespace qs {

namespace {

HttpClient::Options clientOptionsFor(const Destination &destination)
{
    // The socket and the file, and toward the embedded server also its end of the connection.
    return {.stallTimeout = destination.stallTimeout,
            .readsWholeAnswers = false,
            .descriptorsPerRequest = destination.url.isEmpty() ? 3 : 2};
}

} // namespace

TransportMaker UploadTransport::maker(std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer,
                                      bool mayRetry)
{
    return [upload = std::move(upload), mayRetry,
            onAnswer = std::move(onAnswer)](const Scenario &scenario, const Timekeeper &time,
                                            EventSink &events) -> std::unique_ptr<Transport> {
        if (upload->destination.isResumable())
            return std::make_unique<ResumableTransport>(upload, onAnswer, mayRetry);
        return std::make_unique<UploadTransport>(upload, onAnswer, scenario, time.clock(), events);
    };
}

int UploadTransport::capacityFor(const Destination &destination)
{
    return HttpClient::capacityFor(clientOptionsFor(destination));
}

UploadTransport::UploadTransport(std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer,
                                 const Scenario &scenario, const RunClock &clock, EventSink &events)
    : m_upload(std::move(upload)), m_onAnswer(std::move(onAnswer)),
      m_client(m_upload->destination, clientOptionsFor(m_upload->destination)),
      m_folders(m_upload->destination), m_signedTarget(signedTargetOf(m_upload->destination)),
      m_partBytes(scenario.client.parts.size()), m_hasRetries(scenario.client.retry.max > 0)
{
    if (!m_upload->destination.url.isEmpty())
        return;
    m_embedded = std::make_unique<EmbeddedServer>(scenario, clock, events);
    connect(m_embedded.get(), &EmbeddedServer::ready, this, &Transport::ready);
    connect(m_embedded.get(), &EmbeddedServer::advanced, this, &Transport::serverAdvanced);
}

// A real server gets no request but the uploads, so no connection is opened ahead.
void UploadTransport::open(int connections)
{
    if (m_embedded)
        m_embedded->start(m_client, connections);
    else
        QTimer::singleShot(0, this, &Transport::ready);
}

UploadFile UploadTransport::fileOf(JobId job) const
{
    return indexOf(job) < m_upload->files.size() ? m_upload->files[indexOf(job)] : UploadFile();
}

void UploadTransport::send(const Request &request, bool paced)
{
    const AttemptId id = request.id;
    const UploadFile file = fileOf(id.job);
    const auto [url, headers] =
        m_embedded ? m_embedded->expect(request)
                   : EmbeddedServer::Address{urlFor(m_upload->destination, file.nameBytes)};
    const qint64 offset =
        request.part == 0 ? 0 : PartLayout::of(file.size, m_partBytes).startOf(request.part);
    FileTransfer::Target target{
        m_upload->destination.method, url, headers,
        FileSlice{file, offset, request.part == 0 ? file.size : request.bodyBytes}};
    target.exactTarget = m_signedTarget;
    m_sending.emplace(id, Sending{std::move(target), paced, m_resentJobs.erase(id.job) > 0});
    proceed(id);
}

void UploadTransport::proceed(AttemptId id)
{
    using Step = WebDavFolders::Step;
    const Step step = m_upload->destination.makesFolders
                          ? m_folders.nextStep(m_sending.at(id).target.url)
                          : Step();
    if (step.kind == Step::MakeFolder)
        makeFolder(id, step.folder);
    else if (step.kind == Step::SendFile)
        sendFile(id, step.refusal);
}

// Not at once, since the attempts that wait may be about to be aborted too.
void UploadTransport::wakeWaiting()
{
    QTimer::singleShot(0, this, [this] {
        for (const auto &[id, sending] : m_sending) {
            if (sending.transfer == nullptr)
                proceed(id);
        }
    });
}

FileTransfer &UploadTransport::makeTransfer(AttemptId id, FileTransfer::Target target)
{
    Sending &sending = m_sending.at(id);
    sending.transfer = new FileTransfer(m_client, m_upload->destination, std::move(target), this);
    if (sending.isResend)
        sending.transfer->useNewConnection();
    if (m_hasRetries)
        sending.transfer->allowRepeats();
    connect(sending.transfer, &FileTransfer::requestSent, this,
            [this, id] { emit requestSent(id); });
    return *sending.transfer;
}

void UploadTransport::makeFolder(AttemptId id, const QUrl &folder)
{
    m_sending.at(id).folder = folder;
    FileTransfer &transfer = makeTransfer(id, {"MKCOL", folder});
    connect(&transfer, &FileTransfer::finished, this, [this, id](const TransferEnd &end) {
        Sending &maker = m_sending.at(id);
        std::exchange(maker.transfer, nullptr)->deleteLater();
        wakeWaiting();
        if (!m_folders.noteAnswer(std::exchange(maker.folder, {}), end.answer.status))
            finish(id, end);
    });
    transfer.start();
}

void UploadTransport::sendFile(AttemptId id, Status folderRefusal)
{
    const Sending &sending = m_sending.at(id);
    FileTransfer &transfer = makeTransfer(id, sending.target);
    connect(&transfer, &FileTransfer::progressed, this,
            [this, id](qint64 sent) { emit progressed(id, sent); });
    connect(&transfer, &FileTransfer::finished, this, [this, id, folderRefusal](TransferEnd end) {
        // Why its folder could not be made says more than that it has none.
        if (code(end.answer.status) == 409 && folderRefusal != Status::None)
            end.answer = {folderRefusal, end.answer.version};
        finish(id, end);
    });
    if (sending.paced)
        transfer.allow(0);
    transfer.start();
}

void UploadTransport::finish(AttemptId id, const TransferEnd &end)
{
    const UploadFile file = fileOf(id.job);
    const qint64 size = m_sending.at(id).target.file.value_or(FileSlice()).size;
    if (m_upload->log && isSuccess(end.answer.status))
        m_upload->log->append(file);
    qCDebug(logUpload) << "file" << number(id.job) << "sent" << end.bytesSent << "of" << size
                       << "bytes";
    // What the embedded server has received, it has dropped on purpose.
    const bool needsResend = end.needsResend && !hasReachedServer(id);
    if (needsResend)
        m_resentJobs.insert(id.job);
    abort(id);
    m_onAnswer({id.job, end.answer.version, end.answer.message});
    if (end.bytesSent < size)
        emit cutShort(id, size - end.bytesSent);
    emit replied({id, end.answer.status, {}, end.answer.retryAfter, needsResend, end.isTransient});
}

void UploadTransport::allow(AttemptId id, qint64 bytes)
{
    const auto found = m_sending.find(id);
    if (found != m_sending.end() && found->second.transfer != nullptr)
        found->second.transfer->allow(bytes);
}

void UploadTransport::abort(AttemptId id)
{
    const auto sending = m_sending.extract(id);
    if (!sending)
        return;
    if (m_embedded)
        m_embedded->forget(id);
    if (FileTransfer *transfer = sending.mapped().transfer) {
        transfer->abort();
        transfer->deleteLater();
    }
    if (const QUrl &folder = sending.mapped().folder; !folder.isEmpty()) {
        m_folders.noteAnswer(folder, Status::Cancelled);
        wakeWaiting();
    }
}

void UploadTransport::changeServer(const ServerChange &change)
{
    if (m_embedded)
        m_embedded->change(change);
}

bool UploadTransport::hasReachedServer(AttemptId id) const
{
    return m_embedded && m_embedded->hasReceived(id);
}

RunEnd runUpload(const Scenario &scenario, std::vector<EventSink *> sinks, const RunBounds &bounds,
                 std::shared_ptr<const Upload> upload, FileAnswerSink onAnswer)
{
    LiveRun run(scenario, std::move(sinks), bounds,
                UploadTransport::maker(std::move(upload), std::move(onAnswer)));
    return runToEnd(run, bounds);
}

} // namespace qs
