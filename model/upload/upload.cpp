#include "upload.h"

#include "variants.h"

#include "files.h"
#include "format.h"
#include "native_paths.h"
#include "presigned_url.h"
#include "resume_log.h"
#include "s3_destination.h"
#include "upload_text.h"

#include <QFileInfo>

#include <QRegularExpression>

#include <filesystem>

namespace qs {
namespace {

/// Of the files, those that are `path`. Few have its size, so few are looked at.
auto isFileAt(const QString &path)
{
    return [info = QFileInfo(path)](const UploadFile &file) {
        std::error_code error;
        return file.size == info.size() && info.isFile()
               && std::filesystem::equivalent(filePathOf(file.path.toStdString()),
                                              info.filesystemFilePath(), error);
    };
}

/// Whether the fields of a form or of tus give every file the same name at the server.
bool namesOneObject(const Destination &to)
{
    const auto key = to.protocol == Protocol::Tus ? valueOfHeader(to.fields, "objectName")
                     : isSignedForm(to)           ? valueOfHeader(to.fields, "key")
                                                  : std::nullopt;
    return key && !key->contains("{name}") && !key->contains("${filename}");
}

/// Whether `aws s3 cp` would be meant to store the file under that key. `v1.2` is more of a folder.
bool looksLikeKeyOf(const QString &prefix, const UploadFile &file)
{
    static const QRegularExpression extension(QStringLiteral(R"(\.\d*[A-Za-z]\w*\z)"));
    const QFileInfo typed(prefix);
    const QFileInfo own(file.name);
    return prefix.contains(extension) || typed.fileName() == own.fileName()
           || (!own.suffix().isEmpty() && typed.suffix() == own.suffix());
}

void checkS3Objects(const Destination &to, const std::vector<UploadFile> &files)
{
    if (const QString prefix = QString::fromUtf8(to.keyPrefix);
        files.size() == 1 && looksLikeKeyOf(prefix, files.front())) {
        throw InputError(
            Tr::tr("The URL ends like a file's name, but it is a prefix: the key would be "
                   "\"%1/%2\". End the URL with / if you mean that. Otherwise leave the name "
                   "out; an object is named after its file.")
                .arg(printable(prefix), printable(files.front().name)));
    }
    for (const UploadFile &file : files) {
        if (const QString why = whyNoS3Object(to, file.nameBytes, file.size); !why.isEmpty())
            throw InputError(printable(QString::fromUtf8(file.path)), why);
    }
}

/// The nearest to `wanted` with which the protocol takes every file.
std::int64_t fittingPartSize(const Upload &upload, std::int64_t wanted)
{
    std::int64_t size = wanted;
    for (const UploadFile &file : upload.files)
        size = PartLayout::of(file.size, size).partBytes;
    if (size > wanted && size > kMebibyte)
        size = (size + kMebibyte - 1) / kMebibyte * kMebibyte;
    return upload.destination.protocol == Protocol::S3
               ? std::clamp(size, kMinS3PartBytes, kMaxS3PartBytes)
               : size;
}

void fitParts(Upload &upload)
{
    PartSettings &parts = upload.destination.parts;
    const std::int64_t size = fittingPartSize(upload, parts.size());
    if (size == parts.size())
        return;
    const bool isAtBound = upload.destination.protocol == Protocol::S3
                           && (size == kMinS3PartBytes || size == kMaxS3PartBytes);
    upload.notes << (isAtBound ? Tr::tr("Parts are %1, since S3 takes them from 5 MiB to 5 GiB.")
                               : Tr::tr("Parts are %1, since a file may have at most 10,000."))
                        .arg(formatPartSize(size));
    parts.sizeBytes = static_cast<double>(size);
}

} // namespace

bool Upload::reads(const QString &path) const
{
    const bool exists = QFileInfo(path).isFile();
    const auto holdsIt = [&](const QString &input) {
        return isSameFile(path, input)
               || (exists && QFileInfo(input).isDir()
                   && isAtOrBelow(placeOfFile(path), placeOfFile(input)));
    };
    return std::ranges::any_of(inputs, holdsIt) || std::ranges::any_of(files, isFileAt(path));
}

void checkNames(const Destination &to, const std::vector<UploadFile> &files)
{
    if (to.protocol == Protocol::S3)
        checkS3Objects(to, files);
    if (to.url.isEmpty() || files.size() < 2)
        return;
    if (isPresigned(to) && to.method == "PUT") {
        throw InputError(
            Tr::tr("A presigned URL takes one file, and there are %1. Each needs a URL "
                   "of its own.")
                .arg(formatCount(std::ssize(files))));
    }
    if (namesOneObject(to)) {
        throw InputError(Tr::tr("The fields give all %1 files one name, so each would replace the "
                                "one before. Put {name} in that field's value.")
                             .arg(formatCount(std::ssize(files))));
    }
    const bool urlHasName = urlHoldsName(to);
    if (to.method == "PUT" && !urlHasName) {
        throw InputError(
            Tr::tr("PUT would send all %1 files to one URL, where each would replace the "
                   "one before. Put {name} in the URL, where each file's name goes.")
                .arg(formatCount(std::ssize(files))));
    }
    if (!urlHasName && to.field.isEmpty() && !to.isResumable())
        return;

    QHash<QByteArray, const UploadFile *> named;
    for (const UploadFile &file : files) {
        if (const UploadFile *other = std::exchange(named[file.nameBytes], &file)) {
            throw InputError(
                Tr::tr("%1 and %2 would both be sent as \"%3\", and one could replace the other. "
                       "Give a folder that holds both, or rename one.")
                    .arg(printable(QString::fromUtf8(other->path)),
                         printable(QString::fromUtf8(file.path)), printable(file.name)));
        }
    }
}

Upload prepareUpload(const UploadOrder &order, const Progress &progress)
{
    const Destination &destination = order.destination;
    Upload upload{.destination = destination, .inputs = order.inputs()};
    if (order.logPath)
        upload.log = std::make_shared<ResumeLog>(*order.logPath, destination);
    FileList list = collectFiles(order.paths, order.links, progress);
    upload.files = std::move(list.files);
    upload.leftOut = list.leftOut;
    upload.hasOutwardLinks = list.hasOutwardLinks;
    if (order.logPath)
        std::erase_if(upload.files, isFileAt(*order.logPath));
    checkNames(destination, upload.files);

    if (upload.files.empty())
        upload.notes << Tr::tr("There are no files to upload.");
    if (upload.log)
        upload.notes << upload.log->skipConfirmed(upload.files);
    if (const QString hidden = describeHiddenFiles(upload.files); !hidden.isEmpty())
        upload.notes << hidden;
    if (destination.makesFolders)
        upload.leftOut << list.emptyFolders;
    if (destination.isResumable())
        fitParts(upload);
    // Only HTTP/1.1 can send a path as it was signed.
    upload.destination.allowsHttp2 = destination.allowsHttp2 && !isPresigned(destination);
    return upload;
}

Scenario uploadScenario(const Upload &upload, Scenario settings)
{
    settings.commands.clear();
    settings.clients = 1;
    settings.client.hedge = {}; // A hedged request would deliver the file twice.
    JobGroups::Builder groups;
    for (const UploadFile &file : upload.files)
        groups.add({.name = file.name.toStdString(),
                    .sizeBytes = Distribution::fixed(static_cast<double>(file.size))});
    settings.jobs = groups.finish();
    PartSettings &parts = settings.client.parts;
    if (!upload.destination.url.isEmpty() || upload.log)
        parts = upload.destination.parts;
    else if (parts.isOn())
        parts.sizeBytes = static_cast<double>(fittingPartSize(upload, parts.size()));
    if (!upload.destination.url.isEmpty()) {
        settings.network = {};
        copyServers({}, settings);
    }
    return settings;
}

} // namespace qs
