#include "upload_text.h"

#include "destination.h"
#include "explain.h"
#include "tr.h"

namespace qs {

namespace {

QString meaningForUpload(int status)
{
    switch (status) {
    case 400:
        return Tr::tr("it did not understand the request");
    case 401:
        return Tr::tr("it wants a valid login or token");
    case 403:
        return Tr::tr("writing there is not allowed");
    case 404:
        return Tr::tr("it has nothing at that URL");
    case 405:
        return Tr::tr("it does not take this method at that URL");
    case 408:
        return Tr::tr("the file came too slowly for it");
    case 409:
        return Tr::tr("a conflict, which in WebDAV means a missing folder");
    case 413:
        return Tr::tr("the file is too large for it");
    case 415:
        return Tr::tr("it does not accept this Content-Type, or a request without one");
    case 423:
        return Tr::tr("the file is locked there");
    case 500:
        return Tr::tr("an error of its own");
    case 502:
    case 504:
        return Tr::tr("it got no proper answer from the server behind it");
    case 507:
        return Tr::tr("it has no space left");
    default:
        return {};
    }
}

} // namespace

QString formatPartSize(std::int64_t bytes)
{
    return bytes % kMebibyte == 0 ? Tr::tr("%1 MiB").arg(formatCount(bytes / kMebibyte))
                                  : Tr::tr("%1 bytes").arg(formatCount(bytes));
}

bool canHaveMessage(Status status)
{
    return isHttp(status) || status == Status::ErrorInSuccess || status == Status::WrongProtocol;
}

QString explainUploadStatus(Status status, const QString &message)
{
    if (code(status) == 407)
        return Tr::tr("the proxy answered 407: it wants a valid login");
    if (status == Status::Dropped)
        return Tr::tr("%1, so the server may or may not have the file").arg(explainStatus(status));
    const QString meaning =
        canHaveMessage(status) && !message.isEmpty() ? message : meaningForUpload(code(status));
    return meaning.isEmpty() ? explainStatus(status)
                             : Tr::tr("%1: %2").arg(explainStatus(status), meaning);
}

} // namespace qs
