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
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        failToSave(file.fileName(), file.errorString());
}

/// Gathers writes to a file, and keeps the first failure. Qt's own buffer loses its cause, and
/// `QSaveFile` commits after a write that a full disk has cut short.
class WatchedWrites final : public QIODevice
{
public:
    explicit WatchedWrites(QFileDevice &file) : m_file(file) { QIODevice::open(WriteOnly); }

    bool isSequential() const override { return true; }

    void finish()
    {
        drain();
        if (m_failure.isEmpty() && !m_file.flush())
            m_failure = m_file.errorString();
        if (!m_failure.isEmpty())
            failToSave(m_file.fileName(), m_failure);
    }

protected:
    qint64 readData(char * /*data*/, qint64 /*size*/) override { return -1; }

    // It reports success, so that the cause is told once, by `finish`, and not by each encoder.
    qint64 writeData(const char *data, qint64 size) override
    {
        m_pending.append(data, size);
        if (m_pending.size() >= 1U << 16U)
            drain();
        return size;
    }

private:
    void drain()
    {
        for (qint64 done = 0; done < std::ssize(m_pending) && m_failure.isEmpty();) {
            const qint64 written =
                m_file.write(m_pending.data() + done, std::ssize(m_pending) - done);
            if (written <= 0)
                m_failure = m_file.errorString();
            done += written;
        }
        m_pending.clear();
    }

    QFileDevice &m_file;
    std::string m_pending;
    QString m_failure;
};

void writeWhole(QFileDevice &file, const std::function<void(QIODevice &)> &write)
{
    openForSaving(file);
    WatchedWrites watched(file);
    write(watched);
    watched.finish();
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
        writeWhole(stream, write);
        return;
    }
    QSaveFile file(path);
    writeWhole(file, write);
    if (!file.commit())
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
