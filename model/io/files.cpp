#include "files.h"

#include "text_pieces.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

namespace qs {
namespace {

[[noreturn]] void failToSave(const QString &path, const QString &cause)
{
    throw InputError(path, Tr::tr("cannot be written: %1").arg(cause));
}

// A pipe or a device, such as /dev/stdout, must be written to and not replaced.
bool isStream(const QString &path)
{
    const QFileInfo info(path);
    return info.exists() && !info.isFile() && !info.isDir();
}

void openForSaving(QFileDevice &file)
{
    if (!QFileInfo(file.fileName()).dir().exists())
        failToSave(file.fileName(), Tr::tr("its folder does not exist"));
    if (!file.open(QIODevice::WriteOnly))
        failToSave(file.fileName(), file.errorString());
}

} // namespace

void openForReading(QFile &file, const QString &path)
{
    if (QFileInfo(path).isDir())
        throw InputError(Tr::tr("is a folder, not a file"));
    file.setFileName(path);
    if (!(path == u'-' ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        throw InputError(Tr::tr("cannot be read: %1").arg(file.errorString()));
}

std::string readText(QIODevice &device, std::int64_t maxBytes)
{
    TextPieces pieces(device, maxBytes);
    std::string text;
    text.reserve(device.size() <= maxBytes ? device.size() : 0);
    for (QByteArray piece = pieces.next(); !piece.isEmpty(); piece = pieces.next())
        text.append(piece.data(), piece.size());
    return text;
}

void saveFile(const QString &path, const std::function<void(QIODevice &)> &write)
{
    if (isStream(path)) {
        QFile stream(path);
        openForSaving(stream);
        write(stream);
        if (!stream.flush() || stream.error() != QFile::NoError)
            failToSave(path, stream.errorString());
        return;
    }
    QSaveFile file(path);
    openForSaving(file);
    write(file);
    // Qt 6.4's commit() does not notice that its own last flush has failed.
    if (!file.flush() || !file.commit())
        failToSave(path, file.errorString());
}

void checkWritable(const QString &path)
{
    if (isStream(path))
        return;
    QSaveFile file(path);
    openForSaving(file);
}

void put(QIODevice &device, std::string_view text)
{
    device.write(text.data(), std::ssize(text));
}

} // namespace qs
