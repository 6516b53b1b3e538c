#include "upload.h"

#include "variants.h"

#include "files.h"
#include "format.h"
#include "native_paths.h"
#include "resume_log.h"

#include <QFileInfo>

#include <filesystem>

namespace qs {
namespace {

/// Of the files, those that are `path`. Few have its size, so few are looked at.
auto isFileAt(const QString &path)
{
    return [info = QFileInfo(path)](const UploadFile &file) {
        std::error_code error;
        return file.size == info.size() && info.isFile()
               && std::filesystem::equivalent(file.path.toStdString(), info.filesystemFilePath(),
                                              error);
    };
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
    if (to.url.isEmpty() || files.size() < 2)
        return;
    const bool urlHasName = urlHoldsName(to);
    if (to.method == "PUT" && !urlHasName) {
        throw InputError(
            Tr::tr("PUT would send all %1 files to one URL, where each would replace the "
                   "one before. Put {name} in the URL, where each file's name goes.")
                .arg(formatCount(std::ssize(files))));
    }
    if (!urlHasName && to.field.isEmpty())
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
    if (!upload.destination.url.isEmpty()) {
        settings.network = {};
        copyServers({}, settings);
    }
    return settings;
}

} // namespace qs
