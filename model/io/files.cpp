#include "files.h"

#include "file_system.h"
#include "logging.h"
#include "native_paths.h"
#include "text_pieces.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>
#include <QStandardPaths>

namespace qs {
namespace {

[[noreturn]] void failToSave(const QString &path, const QString &cause)
{
    throw InputError(path, Tr::tr("cannot be written: %1").arg(cause));
}

/// The shell may have pointed either of these at a file, which it has already begun.
std::FILE *standardStreamAt(const QString &path)
{
    for (std::FILE *stream : {stdout, stderr}) {
        if (platform::leadsTo(stream, path))
            return stream;
    }
    return nullptr;
}

void checkPlace(const QString &path)
{
    if (!QFileInfo(path).dir().exists())
        failToSave(path, Tr::tr("its folder does not exist"));
    const platform::Obstacle obstacle = platform::obstacleToSaving(path);
    if (obstacle == platform::Obstacle::ForbiddenName)
        failToSave(path, Tr::tr("a name on Windows may have none of < > : \" | ? *"));
    if (obstacle == platform::Obstacle::OpenElsewhere)
        failToSave(path, Tr::tr("it is open in another program"));
}

void openForSaving(QFileDevice &file, const QString &path)
{
    if (!isStream(path))
        checkPlace(path);
    if (!file.isOpen() && !file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        failToSave(path, file.errorString());
}

struct WritingStopped
{
};

/// Gathers writes to a file, and keeps the first failure. Qt's own buffer loses its cause, and
/// `QSaveFile` commits after a write that a full disk has cut short.
class WatchedWrites final : public QIODevice
{
public:
    WatchedWrites(QFileDevice &file, const Progress &progress) : m_file(file), m_progress(progress)
    {
        QIODevice::open(WriteOnly);
    }

    bool isSequential() const override { return true; }

    bool willBeDiscarded() const { return m_cancelled || !m_failure.isEmpty(); }

    /// False if it was cancelled.
    bool finish(const QString &path)
    {
        drain();
        if (m_failure.isEmpty() && !m_file.flush())
            m_failure = m_file.errorString();
        if (!m_failure.isEmpty())
            failToSave(path, m_failure);
        return !m_cancelled;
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
        m_cancelled = m_cancelled || (m_progress && !m_progress(kUnknownProgress));
        for (qint64 done = 0; done < std::ssize(m_pending) && !willBeDiscarded();) {
            const qint64 written =
                m_file.write(m_pending.data() + done, std::ssize(m_pending) - done);
            if (written <= 0)
                m_failure = m_file.errorString();
            done += written;
        }
        m_pending.clear();
    }

    QFileDevice &m_file;
    const Progress &m_progress;
    bool m_cancelled = false;
    std::string m_pending;
    QString m_failure;
};

bool writeWhole(QFileDevice &file, const QString &path,
                const std::function<void(QIODevice &)> &write, const Progress &progress)
{
    openForSaving(file, path);
    WatchedWrites watched(file, progress);
    try {
        write(watched);
    } catch (const WritingStopped &) {
        qCDebug(logFiles) << "stopped writing" << path;
    }
    return watched.finish(path);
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

QString dataFolder()
{
    const QString chosen = qEnvironmentVariable("XDG_DATA_HOME");
    return (QDir::isAbsolutePath(chosen)
                ? QDir::cleanPath(chosen)
                : QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation))
           + QLatin1String("/queuescope");
}

bool isStream(const QString &path)
{
    return platform::isDevice(path) || standardStreamAt(path) != nullptr;
}

std::filesystem::path placeOfFile(const QString &path)
{
    constexpr int kMaxLinks = 40;
    QFileInfo file(path);
    for (int link = 0; link < kMaxLinks && file.isSymLink() && !file.exists(); ++link)
        file.setFile(file.symLinkTarget());
    return platform::placeOf(file.filesystemFilePath());
}

bool isSameFile(const QString &one, const QString &other)
{
    if (one.isEmpty() || other.isEmpty())
        return false;
    const QFileInfo file(one);
    std::error_code error;
    return file.exists()
               ? file.isFile()
                     && std::filesystem::equivalent(filePathOf(one), filePathOf(other), error)
               : placeOfFile(one) == placeOfFile(other);
}

bool saveFile(const QString &path, const std::function<void(QIODevice &)> &write,
              const Progress &progress)
{
    if (isStream(path)) {
        QFile stream(shownPath(platform::absolutePath(filePathOf(path))));
        if (std::FILE *standard = standardStreamAt(path);
            standard != nullptr && !stream.open(standard, QIODevice::WriteOnly))
            failToSave(path, stream.errorString());
        return writeWhole(stream, path, write, progress);
    }
    QSaveFile file(path);
    if (!writeWhole(file, path, write, progress))
        return false;
    if (!file.commit())
        failToSave(path, file.errorString());
    qCDebug(logFiles) << "saved" << path;
    return true;
}

// A byte is written and never committed, since a full disk lets a file be opened.
void checkWritable(const QString &path)
{
    if (isStream(path))
        return;
    QSaveFile file(path);
    writeWhole(file, path, [](QIODevice &device) { put(device, " "); }, {});
}

void put(QIODevice &device, std::string_view text)
{
    device.write(text.data(), std::ssize(text));
    if (typeid(device) == typeid(WatchedWrites)
        && static_cast<WatchedWrites &>(device).willBeDiscarded())
        throw WritingStopped();
}

} // namespace qs
