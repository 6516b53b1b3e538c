#include "destination.h"

#include "presigned_url.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace qs {
namespace {

void checkPlain(const Destination &destination)
{
    if (destination.method != "POST" && destination.method != "PUT")
        throw InputError(Tr::tr("the method must be POST or PUT"));
    if (destination.makesFolders && destination.method != "PUT")
        throw InputError(Tr::tr("WebDAV takes each file by PUT"));
    if (destination.makesFolders && !destination.field.isEmpty())
        throw InputError(Tr::tr("WebDAV takes each file as it is, and not in a form"));
    if (destination.makesFolders && destination.url.isEmpty())
        throw InputError(Tr::tr("WebDAV needs the URL of a server"));
    if (destination.countOfHeader("Content-Type") > 0 && !destination.field.isEmpty())
        throw InputError(Tr::tr("a form has its own Content-Type, which cannot be set"));
    if (!destination.fields.isEmpty() && destination.field.isEmpty())
        throw InputError(Tr::tr("further fields need a form: name the field that holds the file, "
                                "such as with --field file"));
    if (destination.parts != PartSettings())
        throw InputError(Tr::tr("only tus and S3 take a file in parts: add --tus, or give an "
                                "s3:// URL"));
    if (isSignedForm(destination) && !valueOfHeader(destination.fields, "key"))
        throw InputError(Tr::tr("a signed form needs the field key too, which names the object"));
    checkPresignedUrl(destination);
}

void refuseHeaders(const Destination &destination, const QByteArrayList &names)
{
    for (const QByteArray &name : names) {
        if (destination.countOfHeader(name) > 0)
            throw InputError(Tr::tr("the header %1 cannot be set: it follows from the protocol")
                                 .arg(QLatin1String(name)));
    }
}

void checkTus(const Destination &destination)
{
    if (destination.url.isEmpty())
        throw InputError(Tr::tr("tus needs the URL at which the server creates uploads"));
    if (destination.method != "POST" || destination.makesFolders || !destination.field.isEmpty())
        throw InputError(Tr::tr("tus has its own methods, and takes neither a form nor WebDAV"));
    if (destination.parts.atOnce > 1)
        throw InputError(Tr::tr("tus takes the parts of a file one after another, never several "
                                "at once"));
    refuseHeaders(destination, {"Upload-Length", "Upload-Offset", "Content-Type"});
    if (destination.countOfHeader("Upload-Metadata") > 0 && !destination.fields.isEmpty())
        throw InputError(Tr::tr("give the metadata as fields or as Upload-Metadata, not as both"));
    for (const auto &[name, value] : destination.fields) {
        static const QRegularExpression key(QStringLiteral(R"(\A[!-+\--~]+\z)"));
        if (!QString::fromUtf8(name).contains(key))
            throw InputError(
                Tr::tr("a name in tus's metadata must be ASCII, without spaces or commas"));
    }
}

void checkS3(const Destination &destination)
{
    if (destination.method != "PUT" || destination.makesFolders || !destination.field.isEmpty()
        || !destination.fields.isEmpty()) {
        throw InputError(Tr::tr("an s3:// URL has its own methods, and takes neither a form nor "
                                "WebDAV. For S3's POST form, give the bucket's https:// URL"));
    }
    refuseHeaders(destination, {"Authorization", "Content-MD5", "X-Amz-Date",
                                "X-Amz-Content-Sha256", "X-Amz-Security-Token"});
}

} // namespace

void checkDestination(const Destination &destination)
{
    checkEndpoint(destination);
    if (destination.protocol == Protocol::Tus)
        checkTus(destination);
    else if (destination.protocol == Protocol::S3)
        checkS3(destination);
    else
        checkPlain(destination);
    if (destination.countOfHeader("Content-Type") > 0 && destination.detectsType)
        throw InputError(Tr::tr("Content-Type can be set or detected, but not both"));
    if (destination.stallTimeout <= Time())
        throw InputError(Tr::tr("the time allowed without progress must be more than 0"));
}

bool urlHoldsName(const Destination &destination)
{
    return urlFor(destination, "a") != urlFor(destination, "b");
}

std::pair<QByteArray, QByteArray> parseFormField(const QString &line)
{
    const QString name = line.section(u'=', 0, 0).trimmed();
    const QString value = line.section(u'=', 1);
    if (name.isEmpty() || !line.contains(u'='))
        throw InputError(Tr::tr("a form's field must be written as name=value"));
    // As curl would have it.
    if (value.startsWith(u'@') && QFileInfo::exists(value.mid(1).section(u';', 0, 0))) {
        throw InputError(Tr::tr("a field such as -F name=value holds only text, and no @file. To "
                                "send a file, give its path after the URL, and name its field "
                                "with --field"));
    }
    return {name.toUtf8(), value.toUtf8()};
}

HttpHeaders fieldsFor(const Destination &destination, const QByteArray &name)
{
    HttpHeaders fields = destination.fields;
    for (auto &[key, value] : fields)
        value.replace("{name}", name);
    return fields;
}

bool isSignedForm(const Destination &destination)
{
    const auto has = [&](const char *name) {
        return valueOfHeader(destination.fields, name).has_value();
    };
    return !destination.field.isEmpty() && has("policy")
           && (has("x-amz-signature") || has("x-goog-signature") || has("AWSAccessKeyId"));
}

bool isSigningField(const QByteArray &name)
{
    static const QRegularExpression signs(
        QStringLiteral(R"(signature|credential|accessid|\Apolicy\z|\Ax-(amz|goog)-date\z)"),
        QRegularExpression::CaseInsensitiveOption);
    return isCredential(name) || QString::fromUtf8(name).contains(signs);
}

QStringList secretsOfDestination(const Destination &destination)
{
    Endpoint all = destination;
    const S3Account &account = destination.account;
    for (const QByteArray &secret : {account.keyId, account.secretKey, account.sessionToken})
        all.headers.emplace_back("Secret", secret);
    for (const auto &[name, value] : destination.fields) {
        if (isSigningField(name))
            all.headers << HttpHeaders{{"Secret", value}, {"Secret", value.split('/').first()}};
    }
    return secretsOf(all);
}

RetrySettings retriesOfResumableUploads()
{
    return {.max = 6,
            .base = std::chrono::milliseconds(500),
            .cap = std::chrono::seconds(10),
            .jitter = Jitter::Equal,
            .holdSlot = true};
}

} // namespace qs
