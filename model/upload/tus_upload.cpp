#include "tus_upload.h"

#include "http_rules.h"
#include "resume_log.h"

namespace qs {
namespace {

std::optional<qint64> countInHeader(const HttpAnswer &answer, const char *name)
{
    bool isNumber = false;
    const qint64 count = answer.header(name).value_or("").toLongLong(&isNumber);
    return isNumber && count >= 0 ? std::optional(count) : std::nullopt;
}

bool isGoneFromTus(Status status)
{
    return code(status) == 404 || code(status) == 410;
}

// A request that was cut may still hold the upload's lock, or move its offset.
TransferEnd withConflictsRetried(TransferEnd end)
{
    end.isTransient = code(end.answer.status) == 409 || code(end.answer.status) == 423;
    return end;
}

/// Whether the error may be the server's verdict on the whole file, such as that of a hook that
/// checks or moves it. A gateway's says nothing of that.
bool mayRefuseFile(const TransferEnd &end)
{
    const int status = code(end.answer.status);
    const bool isOfGateway = status > 501 && !end.answer.header("Tus-Resumable");
    return status >= 400 && !isOfGateway && !withConflictsRetried(end).isTransient;
}

} // namespace

FileTransfer::Target TusUpload::requestTo(const QByteArray &url, const QByteArray &method)
{
    return {.method = method,
            .url = QUrl::fromEncoded(url),
            .headers = {{"Tus-Resumable", "1.0.0"}},
            .secrets = secretsOf({QString::fromLatin1(url)})};
}

QByteArray TusUpload::metadata() const
{
    HttpHeaders fields = fieldsFor(m_destination, m_file.nameBytes);
    for (const auto &own :
         HttpHeaders{{"filename", m_file.nameBytes}, {"filetype", mediaTypeOf(m_file)}}) {
        if (!valueOfHeader(fields, own.first))
            fields << own;
    }
    QByteArrayList pairs;
    for (const auto &[name, value] : fields)
        pairs << (name + ' ' + value.toBase64()).trimmed();
    return pairs.join(',');
}

void TusUpload::create()
{
    Target target = requestTo(urlFor(m_destination, m_file.nameBytes).toEncoded(), "POST");
    target.headers << HttpHeaders{{"Upload-Length", QByteArray::number(m_file.size)},
                                  {"Upload-Metadata", metadata()}};
    ask(std::move(target), [this](const TransferEnd &end) { readCreation(end); });
}

void TusUpload::readCreation(const TransferEnd &end)
{
    if (!isSuccess(end.answer.status)) {
        failWaiting(end);
        return;
    }
    const std::optional<QByteArray> location = end.answer.header("Location");
    if (!location || (m_file.size == 0 && !end.answer.header("Tus-Resumable"))) {
        failWaiting(wrongProtocol(
            end, Tr::tr("it created no tus upload. Is this the URL of a tus server?")));
        return;
    }
    // A server behind a proxy that ends TLS often takes its own address for http.
    QUrl named = end.url.resolved(QUrl::fromEncoded(*location));
    if (end.url.scheme() == u"https" && named.host() == end.url.host()
        && named.port() == end.url.port())
        named.setScheme(end.url.scheme());
    const std::optional<QUrl> url = redirectTarget(end.url, 307, named.toEncoded());
    if (!url) {
        failWaiting(
            wrongProtocol(end, Tr::tr("the Location of the new upload gives up HTTPS, leaves "
                                      "this machine or is a login page")));
        return;
    }
    m_offset = 0;
    // An empty upload is complete once it exists.
    m_file.size == 0 ? noteConfirmed(end.answer) : noteCreated(url->toEncoded());
}

void TusUpload::lookUp()
{
    ask(requestTo(m_place, "HEAD"), [this](const TransferEnd &end) { readOffset(end); });
}

void TusUpload::readOffset(const TransferEnd &end)
{
    const Status status = end.answer.status;
    const std::optional<qint64> offset = countInHeader(end.answer, "Upload-Offset");
    const qint64 length = countInHeader(end.answer, "Upload-Length").value_or(m_file.size);
    // The protocol lets 403 mean that too. If it is about the login, a new upload fails as well.
    if (isGoneFromTus(status) || code(status) == 403) {
        startAgain(end);
    } else if (!isSuccess(status)) {
        failWaiting(withConflictsRetried(end));
    } else if (!offset || *offset > m_file.size || length != m_file.size) {
        failWaiting(
            wrongProtocol(end, Tr::tr("its Upload-Offset or Upload-Length does not fit the file")));
    } else if (std::exchange(m_endWasRefusedBefore, false) && offset == m_file.size) {
        discard(m_place);
        startAgain(end, Tr::tr("the server refused it after its last byte"));
    } else {
        m_offset = *offset;
        std::vector<bool> stored;
        for (int part = 1; part <= m_layout.count(); ++part)
            stored.push_back(m_layout.endOf(part) <= m_offset);
        noteFound(std::move(stored), m_offset);
    }
}

void TusUpload::sendPart(AttemptId id, PartNumber part, const QByteArray &md5)
{
    if (m_offset < m_layout.startOf(part)) {
        putBack(id);
        return;
    }
    logPart(part, {md5}); // Before, since the server keeps a part that is cut.
    transfer(id, patchAtOffset(), m_offset,
             [this, id, part](const TransferEnd &end) { readPatch(id, part, end); });
}

FileTransfer::Target TusUpload::patchAtOffset() const
{
    Target target = requestTo(m_place, "PATCH");
    target.headers << HttpHeaders{{"Upload-Offset", QByteArray::number(m_offset)},
                                  {"Content-Type", "application/offset+octet-stream"}};
    return target;
}

void TusUpload::readPatch(AttemptId id, PartNumber part, const TransferEnd &end)
{
    const Status status = end.answer.status;
    const qint64 offset = countInHeader(end.answer, "Upload-Offset").value_or(-1);
    if (isSuccess(status) && offset > m_offset && offset <= m_layout.endOf(part)) {
        m_offset = offset;
        m_refusal.reset();
        notePartSent(id, offset == m_layout.endOf(part), end.answer);
        return;
    }
    m_knowsProgress = false;
    if (isGoneFromTus(status)) {
        startAgain(end);
        return;
    }
    if (part == m_layout.count() && mayRefuseFile(end)) {
        m_refusal = end;
        if (m_upload.log)
            m_upload.log->appendRefusal(m_place);
    }
    finish(id, isSuccess(status)
                   ? wrongProtocol(end, Tr::tr("its Upload-Offset does not fit what was sent"))
                   : withConflictsRetried(end));
}

// That the server has every byte does not take back its refusal. An empty PATCH asks it again.
void TusUpload::complete()
{
    if (!m_refusal) {
        noteConfirmed({});
        return;
    }
    ask(patchAtOffset(), [this, refusal = *m_refusal](const TransferEnd &end) {
        const Status status = end.answer.status;
        if (isSuccess(status) && countInHeader(end.answer, "Upload-Offset") == m_file.size)
            noteConfirmed(end.answer);
        else
            failWaiting(isRetried(status) ? end : refusal);
    });
}

} // namespace qs
