#include "resumable_upload.h"

#include "format.h"
#include "resume_log.h"
#include "upload_text.h"

namespace qs {
namespace {

constexpr int kMaxRestarts = 3;
// Whoever has pressed Ctrl-C waits for these.
constexpr int kTriesToRemove = 3;
constexpr std::chrono::milliseconds kTimeToTidyUp(4000);
constexpr std::chrono::milliseconds kPauseBeforeRemoving(200);

const UnfinishedUpload *loggedUploadOf(const Upload &upload, const UploadFile &file)
{
    return upload.log ? upload.log->unfinishedUploadOf(file) : nullptr;
}

FileSlice sliceOf(const UploadFile &file, const PartLayout &layout, PartNumber part)
{
    return {file, layout.startOf(part), layout.bytesOf(part), true};
}

// One part is always left to an attempt, within which the server confirms the file.
BegunParts withOnePartLeft(const PartLayout &layout, std::vector<PartNumber> stored)
{
    if (std::ssize(stored) == layout.count())
        stored.pop_back();
    return {layout.partBytes, std::move(stored)};
}

bool isMendedByRetry(const TransferEnd &end)
{
    return isRetried(end.answer.status) || end.isTransient;
}

} // namespace

ResumableUpload::ResumableUpload(HttpClient &client, const Upload &upload, const UploadFile &file)
    : m_upload(upload), m_destination(upload.destination), m_file(file),
      m_layout(PartLayout::of(
          file.size,
          begunPartsOf(upload, file).value_or(BegunParts{m_destination.parts.size()}).partBytes)),
      m_client(client), m_stored(m_layout.count()), m_logged(loggedUploadOf(upload, file))
{
    m_proceeding.setSingleShot(true);
    m_proceeding.callOnTimeout(this, &ResumableUpload::proceed);
}

std::optional<BegunParts> ResumableUpload::begunPartsOf(const Upload &upload,
                                                        const UploadFile &file)
{
    const UnfinishedUpload *logged = loggedUploadOf(upload, file);
    if (logged == nullptr || !logged->isOf(file))
        return std::nullopt;
    std::vector<PartNumber> stored = logged->storedParts();
    if (stored.empty())
        return std::nullopt;
    return withOnePartLeft({file.size, logged->partBytes}, std::move(stored));
}

BegunParts ResumableUpload::begunParts() const
{
    std::vector<PartNumber> stored;
    for (int part = 1; part <= m_layout.count(); ++part) {
        if (m_stored[part - 1])
            stored.push_back(static_cast<PartNumber>(part));
    }
    return withOnePartLeft(m_layout, std::move(stored));
}

void ResumableUpload::send(AttemptId id, PartNumber part)
{
    m_attempts.emplace(id, Attempt{part});
    proceedSoon();
}

void ResumableUpload::proceed()
{
    if (m_attempts.empty() || m_step != nullptr || m_check.isBusy())
        return;
    if (m_logged != nullptr) {
        checkLoggedUpload(*std::exchange(m_logged, nullptr));
    } else if (m_place.isEmpty() && needsCreation() && !m_isConfirmed) {
        create();
    } else if (!m_knowsProgress) {
        lookUp();
    } else if (!m_isConfirmed && std::ranges::count(m_stored, false) == 0) {
        complete();
    } else {
        for (const AttemptId id : attemptsThatWait())
            startPart(id);
    }
}

// Its size and time can stay the same when a file is changed, so its bytes are read too.
void ResumableUpload::checkLoggedUpload(const UnfinishedUpload &logged)
{
    const QString changed = Tr::tr("it has changed since its upload began");
    if (!logged.isOf(m_file) || logged.partBytes != m_layout.partBytes) {
        replace(logged, logged.isOf(m_file)
                            ? Tr::tr("the part size has changed, and no part was confirmed")
                            : changed);
        return;
    }
    const auto compare = [file = m_file, layout = m_layout,
                          parts = logged.parts](const Progress &progress) {
        for (const auto &[part, sent] : parts) {
            const SliceDigest digest = digestOf(sliceOf(file, layout, part), progress);
            if (digest.md5 != sent.md5)
                return std::optional(digest.fault);
        }
        return std::optional<Status>();
    };
    m_check.start(compare, [this, &logged, changed](std::optional<Status> difference) {
        if (!difference) {
            adopt(logged);
        } else if (difference == Status::None) {
            replace(logged, changed);
        } else {
            m_logged = &logged;
            failWaiting({{*difference}});
        }
    });
}

void ResumableUpload::adopt(const UnfinishedUpload &logged)
{
    m_place = logged.place;
    m_sentParts = logged.parts;
    m_endWasRefusedBefore = logged.endWasRefused;
    m_knowsProgress = false;
    m_isResumed = true;
    if (m_layout.partBytes != m_destination.parts.size()) {
        emit noted(Tr::tr("it keeps its earlier part size of %1; only a new log would change that")
                       .arg(formatPartSize(m_layout.partBytes)));
    }
    proceedSoon();
}

void ResumableUpload::replace(const UnfinishedUpload &logged, const QString &why)
{
    emit noted(Tr::tr("%1, so it starts again").arg(why));
    discard(logged.place);
    noteFound(m_stored, 0);
}

void ResumableUpload::startPart(AttemptId id)
{
    const auto found = m_attempts.find(id);
    if (found == m_attempts.end())
        return;
    const PartNumber part = found->second.part;
    if (m_stored[part - 1]) {
        finish(id, {m_lastSuccess});
    } else if (!needsDigests()) {
        sendPart(id, part, {});
    } else {
        found->second.digest = new Task;
        found->second.digest->setParent(this);
        found->second.digest->start(
            [slice = sliceOf(m_file, m_layout, part)](const Progress &progress) {
                return digestOf(slice, progress);
            },
            [this, id, part](const SliceDigest &digest) {
                stop(m_attempts.at(id));
                if (digest.fault == Status::None)
                    sendPart(id, part, digest.md5);
                else
                    finish(id, {{digest.fault}});
            });
    }
}

FileTransfer &ResumableUpload::makeTransfer(Target target)
{
    auto *made = new FileTransfer(m_client, m_destination, std::move(target), this);
    if (m_avoidsReuse)
        made->useNewConnection();
    connect(made, &FileTransfer::requestSent, this, &ResumableUpload::requestSent);
    connect(made, &FileTransfer::finished, this, [this, made](const TransferEnd &end) {
        m_avoidsReuse = m_avoidsReuse || end.needsResend;
        made->deleteLater();
    });
    return *made;
}

void ResumableUpload::ask(Target target, const OnEnd &onEnd)
{
    m_step = &makeTransfer(std::move(target));
    connect(m_step, &FileTransfer::finished, this, [this, onEnd](const TransferEnd &end) {
        m_step = nullptr;
        if (isSuccess(end.answer.status))
            m_lastSuccess = end.answer;
        onEnd(end);
        if (m_isClosed)
            emit tidied();
    });
    m_step->start();
}

void ResumableUpload::transfer(AttemptId id, Target target, qint64 offset, const OnEnd &onEnd)
{
    Attempt &attempt = m_attempts.at(id);
    const qint64 before = offset - m_layout.startOf(attempt.part);
    target.file = {m_file, offset, m_layout.endOf(attempt.part) - offset, true};
    attempt.transfer = &makeTransfer(std::move(target));
    connect(attempt.transfer, &FileTransfer::progressed, this,
            [this, id, before](qint64 sent) { emit progressed(id, before + sent); });
    connect(attempt.transfer, &FileTransfer::finished, this, [this, id, onEnd](TransferEnd end) {
        if (code(end.answer.status) == 413 && end.answer.message.isEmpty()) {
            end.answer.message =
                m_layout.bytesOf(1) > leastPartBytes()
                    ? Tr::tr("the part is too large for it; try a smaller part size")
                    : Tr::tr("the part is too large for it, and cannot be smaller; raise the "
                             "server's or its proxy's limit on the size of a request");
        }
        m_attempts.at(id).transfer = nullptr;
        m_attempts.at(id).bytesSent += end.bytesSent;
        onEnd(end);
    });
    attempt.transfer->start();
    emit progressed(id, before);
}

void ResumableUpload::noteCreated(const QByteArray &place)
{
    m_place = place;
    m_knowsProgress = true;
    if (m_upload.log)
        m_upload.log->appendBegun(m_file, place, m_layout.partBytes);
    if (!m_whyAgain.isEmpty())
        emit noted(Tr::tr("%1, so it starts again").arg(std::exchange(m_whyAgain, {})));
    m_isClosed ? close() : proceedSoon();
}

void ResumableUpload::noteFound(std::vector<bool> stored, qint64 bytes)
{
    m_stored = std::move(stored);
    m_knowsProgress = true;
    if (std::exchange(m_isResumed, false) && bytes > 0) {
        emit noted(Tr::tr("resumed, with %1 of %2 already at the server")
                       .arg(formatBytes(static_cast<double>(bytes)),
                            formatBytes(static_cast<double>(m_file.size))));
    }
    emit foundParts(m_stored);
    proceedSoon();
}

void ResumableUpload::noteConfirmed(const HttpAnswer &answer)
{
    m_isConfirmed = true;
    if (isSuccess(answer.status))
        m_lastSuccess = answer;
    if (m_upload.log)
        m_upload.log->append(m_file);
    noteFound(std::vector(m_layout.count(), true), 0);
}

void ResumableUpload::startAgain(const TransferEnd &end, const QString &why)
{
    if (++m_restarts > kMaxRestarts) {
        failWaiting(end);
        return;
    }
    m_place.clear();
    m_sentParts.clear();
    m_endWasRefusedBefore = false;
    m_whyAgain = why;
    noteFound(std::vector(m_layout.count(), false), 0);
    for (const auto &[id, attempt] : std::map(m_attempts)) {
        if (!attempt.waits() || attempt.bytesSent > 0)
            putBack(id);
    }
}

void ResumableUpload::failWaiting(const TransferEnd &end)
{
    for (const AttemptId id : attemptsThatWait())
        finish(id, end);
}

void ResumableUpload::notePartSent(AttemptId id, bool isStored, const HttpAnswer &answer)
{
    m_stored[m_attempts.at(id).part - 1] = isStored;
    m_lastSuccess = answer;
    m_avoidsReuse = false;
    proceed();
}

void ResumableUpload::finish(AttemptId id, TransferEnd end)
{
    auto attempt = m_attempts.extract(id);
    if (!attempt)
        return;
    stop(attempt.mapped());
    end.bytesSent = attempt.mapped().bytesSent;
    if (isFailure(end.answer.status))
        m_mayGoOn = isMendedByRetry(end);
    m_hasFileChanged = m_hasFileChanged || end.answer.status == Status::FileChanged;
    emit finished(id, attempt.mapped().part, end);
}

void ResumableUpload::logPart(PartNumber part, const SentPart &sent)
{
    if (std::exchange(m_sentParts[part], sent) != sent && m_upload.log)
        m_upload.log->appendPart(m_place, part, sent);
}

TransferEnd ResumableUpload::wrongProtocol(const TransferEnd &end, const QString &how)
{
    return {{.status = Status::WrongProtocol, .version = end.answer.version, .message = how}};
}

void ResumableUpload::stop(Attempt &attempt)
{
    if (Task *digest = std::exchange(attempt.digest, nullptr)) {
        digest->abandon();
        digest->deleteLater();
    }
    if (FileTransfer *transfer = std::exchange(attempt.transfer, nullptr)) {
        transfer->abort();
        transfer->deleteLater();
        noteCutPart();
    }
}

// A creation goes on, since only its answer tells what there is to go on with, or to remove.
void ResumableUpload::abort(AttemptId id)
{
    if (auto attempt = m_attempts.extract(id))
        stop(attempt.mapped());
    if (m_attempts.empty() && m_step != nullptr && !m_place.isEmpty()) {
        m_step->abort();
        std::exchange(m_step, nullptr)->deleteLater();
    }
}

std::vector<AttemptId> ResumableUpload::attemptsThatWait() const
{
    std::vector<AttemptId> ids;
    for (const auto &[id, attempt] : m_attempts) {
        if (attempt.waits())
            ids.push_back(id);
    }
    return ids;
}

bool ResumableUpload::isKeptByLog() const
{
    return m_upload.log && !m_upload.log->hasFailed() && !m_hasFileChanged;
}

bool ResumableUpload::needsDiscarding() const
{
    return !m_place.isEmpty() && !m_isConfirmed && !isKeptByLog();
}

bool ResumableUpload::isWorthKeeping() const
{
    return m_mayGoOn && needsDiscarding();
}

void ResumableUpload::close()
{
    m_isClosed = true;
    m_check.abandon();
    if (m_step != nullptr)
        m_step->giveUpAfter(kTimeToTidyUp);
    else if (needsDiscarding())
        discard(std::exchange(m_place, {}));
}

void ResumableUpload::discard(const QByteArray &place)
{
    ++m_removals;
    remove(place, kTriesToRemove);
}

void ResumableUpload::remove(const QByteArray &place, int triesLeft)
{
    FileTransfer &removal = makeTransfer(removalOf(place));
    removal.useNewConnection();
    removal.giveUpAfter(kTimeToTidyUp);
    connect(&removal, &FileTransfer::finished, this, [=, this](const TransferEnd &end) {
        if (triesLeft > 1 && end.answer.status != Status::Timeout && isMendedByRetry(end))
            QTimer::singleShot(kPauseBeforeRemoving, this,
                               [=, this] { remove(place, triesLeft - 1); });
        else
            endRemoval(end);
    });
    removal.start();
}

void ResumableUpload::endRemoval(const TransferEnd &end)
{
    const Status status = end.answer.status;
    if (!isSuccess(status) && code(status) != 404 && code(status) != 410) {
        emit noted(Tr::tr("its unfinished upload could not be aborted (%1), so its parts may "
                          "still take up space at the server")
                       .arg(explainUploadStatus(status, end.answer.message)));
    }
    --m_removals;
    emit tidied();
}

} // namespace qs
