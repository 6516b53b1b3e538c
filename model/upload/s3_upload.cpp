#include "s3_upload.h"

#include "s3_signature.h"

#include <QRegularExpression>

namespace qs {
namespace {

QByteArray queryForUpload(const QByteArray &id)
{
    return "uploadId=" + id.toPercentEncoding();
}

bool isGoneFromS3(const TransferEnd &end)
{
    const QString error = end.document.errorCode();
    return error == u"NoSuchUpload" || (code(end.answer.status) == 404 && error != u"NoSuchBucket");
}

} // namespace

// S3 refuses an object's metadata on its parts, and checks a condition when the object is made.
HttpHeaders S3Upload::usersHeaders(Carries carries) const
{
    static const QRegularExpression ofObject(
        QStringLiteral("^(content-|cache-control|expires|x-amz-(?!request-payer|expected-bucket-"
                       "owner|server-side-encryption-customer))"),
        QRegularExpression::CaseInsensitiveOption);
    HttpHeaders headers = m_destination.headers;
    headers.removeIf([&](const auto &header) {
        return header.first.toLower().startsWith("if-")
                   ? !carries.conditions
                   : !carries.metadata && QString::fromLatin1(header.first).contains(ofObject);
    });
    if (carries.metadata && !valueOfHeader(headers, "Content-Type"))
        headers.emplace_back("Content-Type", mediaTypeOf(m_file));
    return headers;
}

// Without a text the body is a file's. Its Content-MD5 is signed in its place, which saves a second
// and slower digest.
FileTransfer::Target S3Upload::signedRequest(const QByteArray &method, const QByteArray &query,
                                             HttpHeaders headers,
                                             const std::optional<QByteArray> &text) const
{
    const QUrl url = QUrl::fromEncoded(urlFor(m_destination, m_file.nameBytes).toEncoded()
                                       + (query.isEmpty() ? "" : "?") + query);
    headers = signedForS3(m_destination.account, method, url, std::move(headers),
                          text ? sha256InHex(*text) : "UNSIGNED-PAYLOAD",
                          QDateTime::currentDateTimeUtc());
    const QString signature = QString::fromLatin1(headers.last().second).section(u'=', -1);
    return {.method = method,
            .url = url,
            .headers = headers,
            .text = text.value_or(QByteArray()),
            .secrets = {signature}};
}

TransferEnd S3Upload::explained(TransferEnd end) const
{
    static const QRegularExpression word(QStringLiteral(R"(\A[-\w]{1,40}\z)"));
    const QString region = QString::fromLatin1(
        end.answer.header("X-Amz-Bucket-Region").value_or(end.document.value("Region").toLatin1()));
    const int status = code(end.answer.status);
    if ((status / 100 == 3 || status == 400) && region.contains(word)
        && region.toLatin1() != m_destination.account.region)
        end.answer.message =
            Tr::tr("the bucket is in the region %1; set AWS_REGION to that").arg(region);
    else if (end.document.errorCode() == u"SignatureDoesNotMatch")
        end.answer.message = Tr::tr(
            "SignatureDoesNotMatch: check the secret key, and that no proxy changes the Host");
    return end;
}

void S3Upload::create()
{
    ask(signedRequest("POST", "uploads", usersHeaders({.metadata = true})),
        [this](const TransferEnd &end) {
            const QString id = end.document.value("UploadId");
            if (!isSuccess(end.answer.status))
                failWaiting(explained(end));
            else if (id.isEmpty())
                failWaiting(wrongProtocol(
                    end, Tr::tr("it has no UploadId. Is this the endpoint of an S3 store?")));
            else
                noteCreated(id.toUtf8());
        });
}

// The list only tells that the upload is still there. As S3 asks, the parts are those that it has
// confirmed to us, so an account that may not list them can go on too.
void S3Upload::lookUp()
{
    ask(signedRequest("GET", "max-parts=1&" + queryForUpload(m_place), usersHeaders({})),
        [this](const TransferEnd &end) {
            const Status status = end.answer.status;
            if (isGoneFromS3(end)) {
                lookForObject(end);
                return;
            }
            if (!isHttp(status) || isRetried(status) || end.isTransient) {
                failWaiting(end);
                return;
            }
            std::vector<bool> stored(m_layout.count());
            qint64 bytes = 0;
            for (const auto &[part, sent] : m_sentParts) {
                stored[part - 1] = true;
                bytes += m_layout.bytesOf(part);
            }
            noteFound(std::move(stored), bytes);
        });
}

void S3Upload::sendPart(AttemptId id, PartNumber part, const QByteArray &md5)
{
    const bool isWhole = m_layout.isWhole();
    HttpHeaders headers = usersHeaders({isWhole, isWhole});
    headers.emplace_back("Content-MD5", md5.toBase64());
    const QByteArray query =
        isWhole ? QByteArray()
                : "partNumber=" + QByteArray::number(part) + '&' + queryForUpload(m_place);
    const auto onEnd = [=, this](const TransferEnd &end) {
        const QByteArray tag = end.answer.header("ETag").value_or(QByteArray());
        if (!isWhole && isGoneFromS3(end)) {
            startAgain(end);
        } else if (!isSuccess(end.answer.status)) {
            finish(id, explained(end));
        } else if (tag.isEmpty()) {
            finish(id, wrongProtocol(
                           end, Tr::tr("it has no ETag. Is this the endpoint of an S3 store?")));
        } else {
            if (!isWhole)
                logPart(part, {md5, tag});
            notePartSent(id, true, end.answer);
        }
    };
    transfer(id, signedRequest("PUT", query, headers, std::nullopt), m_layout.startOf(part), onEnd);
}

void S3Upload::complete()
{
    if (m_layout.isWhole()) {
        noteConfirmed({});
        return;
    }
    QString list = QStringLiteral(
        R"(<CompleteMultipartUpload xmlns="http://s3.amazonaws.com/doc/2006-03-01/">)");
    for (const auto &[part, sent] : m_sentParts) {
        list += QStringLiteral("<Part><PartNumber>%1</PartNumber><ETag>%2</ETag></Part>")
                    .arg(QString::number(part), QString::fromLatin1(sent.tag).toHtmlEscaped());
    }
    HttpHeaders headers = usersHeaders({.conditions = true});
    headers.emplace_back("Content-Type", "application/xml");
    ask(signedRequest("POST", queryForUpload(m_place), headers,
                      list.toUtf8() + "</CompleteMultipartUpload>"),
        [this](const TransferEnd &end) { readCompletion(end); });
}

void S3Upload::readCompletion(const TransferEnd &end)
{
    const S3Document &document = end.document;
    if (isGoneFromS3(end)) {
        lookForObject(end);
    } else if (document.errorCode() == u"InvalidPart") {
        discard(m_place);
        startAgain(end);
    } else if (!isSuccess(end.answer.status)) {
        failWaiting(end);
    } else if (document.root != u"CompleteMultipartUploadResult" || document.values.isEmpty()) {
        TransferEnd unclear =
            wrongProtocol(end, Tr::tr("it does not say that the upload is complete"));
        unclear.isTransient = true;
        failWaiting(unclear);
    } else {
        noteConfirmed(end.answer);
    }
}

// The answer to its completion may have been lost. The object's ETag then follows from our parts.
void S3Upload::lookForObject(const TransferEnd &gone)
{
    if (std::ssize(m_sentParts) < m_layout.count()) {
        startAgain(gone);
        return;
    }
    QCryptographicHash digests(QCryptographicHash::Md5);
    for (const auto &[part, sent] : m_sentParts)
        digests.addData(sent.md5);
    const QByteArray ours = digests.result().toHex() + '-' + QByteArray::number(m_layout.count());
    ask(signedRequest("HEAD", {}, usersHeaders({})), [this, gone, ours](const TransferEnd &end) {
        const Status status = end.answer.status;
        if (isSuccess(status) && end.answer.header("ETag").value_or("").replace('"', "") == ours)
            noteConfirmed(end.answer);
        else if (isRetried(status))
            failWaiting(end);
        else
            startAgain(gone);
    });
}

FileTransfer::Target S3Upload::removalOf(const QByteArray &place) const
{
    return signedRequest("DELETE", queryForUpload(place), usersHeaders({}));
}

} // namespace qs
