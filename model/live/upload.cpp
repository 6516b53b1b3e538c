#include "upload.h"

#include "variants.h"

#include "files.h"
#include "format.h"
#include "native_paths.h"
#include "resume_log.h"
#include "upload_proxy.h"

#include <QFileInfo>
#include <QHostAddress>
#include <QRegularExpression>
#include <QSslCertificate>
#include <QSslSocket>

#include <filesystem>

namespace qs {
namespace {

void checkHeader(const QByteArray &name, const QByteArray &value)
{
    static const QRegularExpression token(QStringLiteral(R"(\A[-!#$%&'*+.^_`|~0-9A-Za-z]+\z)"));
    const QString shown = QString::fromLatin1(name);
    if (!token.match(shown).hasMatch())
        throw InputError(Tr::tr("a header must be written as \"Name: value\""));
    const auto isControl = [](uchar byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; };
    if (std::ranges::any_of(value, isControl))
        throw InputError(Tr::tr("the header %1 has a control character in its value").arg(shown));
    if (name.toLower() == "content-length" || name.toLower() == "transfer-encoding")
        throw InputError(
            Tr::tr("the header %1 cannot be set: it follows from the file").arg(shown));
}

void checkUrl(const Destination &destination)
{
    const QUrl url = urlFor(destination, "a");
    if (url.authority() != urlFor(destination, "b").authority())
        throw InputError(Tr::tr("{name} can stand only in the URL's path or query"));
    static const QRegularExpression misspelt(
        QStringLiteral(R"((?!\{name\})\{(?i:file|(file_?)?name|path)\})"));
    if (const auto match = misspelt.match(destination.url); match.hasMatch())
        throw InputError(
            Tr::tr("the URL has %1; write {name} for each file's name").arg(match.captured()));
    if (!url.isValid() || url.host().isEmpty() || url.port() == 0
        || (url.scheme() != u"http" && url.scheme() != u"https")) {
        throw InputError(Tr::tr("the URL must be like http://host:port/path or https://host/path"));
    }
    if (url.scheme() == u"https" && !QSslSocket::supportsSsl())
        throw InputError(Tr::tr("HTTPS needs Qt's OpenSSL plugin, which is not installed"));
    proxyFromEnvironment(url, QProcessEnvironment::systemEnvironment());
}

void checkCaFile(const QString &path)
{
    constexpr qint64 kMostBytes = 16 << 20;
    QFile file;
    openForReading(file, path);
    if (QSslCertificate::fromData(file.read(kMostBytes)).isEmpty())
        throw InputError(Tr::tr("holds no certificate in PEM form"));
}

void refuseRepeatedHeaders(const Destination &destination)
{
    for (const QByteArray name : {"Authorization", "Content-Type", "Host", "Proxy-Authorization"}) {
        if (destination.countOfHeader(name) > 1) {
            throw InputError(
                Tr::tr("the header %1 is given more than once, but takes only one value")
                    .arg(QLatin1String(name)));
        }
    }
}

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

qsizetype Destination::countOfHeader(const QByteArray &name) const
{
    return std::ranges::count_if(headers, [&](const auto &header) {
        return header.first.compare(name, Qt::CaseInsensitive) == 0;
    });
}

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

std::pair<QByteArray, QByteArray> parseHeader(const QString &line)
{
    const QByteArray name = line.contains(u':') ? line.section(u':', 0, 0).toUtf8() : QByteArray();
    const QByteArray value = line.section(u':', 1).toUtf8().trimmed();
    checkHeader(name.trimmed(), value);
    return {name.trimmed(), value};
}

void checkDestination(const Destination &destination)
{
    if (!destination.url.isEmpty())
        checkUrl(destination);
    if (destination.method != "POST" && destination.method != "PUT")
        throw InputError(Tr::tr("the method must be POST or PUT"));
    if (destination.makesFolders && destination.method != "PUT")
        throw InputError(Tr::tr("WebDAV takes each file by PUT"));
    if (destination.makesFolders && !destination.field.isEmpty())
        throw InputError(Tr::tr("WebDAV takes each file as it is, and not in a form"));
    if (destination.makesFolders && destination.url.isEmpty())
        throw InputError(Tr::tr("WebDAV needs the URL of a server"));
    for (const auto &[name, value] : destination.headers) {
        checkHeader(name, value);
        if (!destination.field.isEmpty() && name.toLower() == "content-type")
            throw InputError(Tr::tr("a form has its own Content-Type, which cannot be set"));
        if (destination.detectsType && name.toLower() == "content-type")
            throw InputError(Tr::tr("Content-Type can be set or detected, but not both"));
    }
    refuseRepeatedHeaders(destination);
    if (!destination.caFile.isEmpty())
        within(destination.caFile, [&] { checkCaFile(destination.caFile); });
    if (destination.stallTimeout <= Time())
        throw InputError(Tr::tr("the time allowed without progress must be more than 0"));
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

bool urlHoldsName(const Destination &destination)
{
    return urlFor(destination, "a") != urlFor(destination, "b");
}

QUrl urlFor(const Destination &destination, const QByteArray &name)
{
    // The rest is encoded first: on meeting one stray %, QUrl would encode the name's again.
    constexpr auto kMark = "queuescope-name-mark";
    const QUrl marked(
        destination.url.trimmed().replace(QLatin1String("{name}"), QLatin1String(kMark)));
    return QUrl::fromEncoded(
        marked.toEncoded(QUrl::RemoveFragment).replace(kMark, name.toPercentEncoding("/")));
}

QString shownHost(const Destination &destination)
{
    return urlFor(destination, {})
        .toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::FullyEncoded);
}

bool isLoopback(const QUrl &url)
{
    return url.host() == u"localhost" || QHostAddress(url.host()).isLoopback();
}

bool leavesMachine(const Destination &destination)
{
    return !destination.url.isEmpty() && !isLoopback(urlFor(destination, {}));
}

Scenario uploadScenario(const Upload &upload, Scenario settings)
{
    settings.commands.clear();
    settings.clients = 1;
    settings.client.hedge = {}; // A twin would deliver the file twice.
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
