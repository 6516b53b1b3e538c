#pragma once

#include <QDir>
#include <QFile>
#include <QTemporaryDir>

#include <filesystem>

namespace qs::test {

/// A temporary folder to put files in.
class UploadFolder : public QTemporaryDir
{
public:
    UploadFolder() = default;
    Q_DISABLE_COPY_MOVE(UploadFolder)

    // Qt cannot remove a name that is not UTF-8.
    ~UploadFolder()
    {
        std::error_code error;
        std::filesystem::remove_all(QDir(path()).filesystemPath(), error);
        setAutoRemove(false);
    }

    QString write(const QString &name, const QByteArray &bytes) const
    {
        QDir().mkpath(QFileInfo(filePath(name)).path());
        QFile file(filePath(name));
        if (!file.open(QFile::WriteOnly) || file.write(bytes) != bytes.size())
            qFatal("cannot write %s", qPrintable(file.fileName()));
        return file.fileName();
    }

    QByteArray read(const QString &name) const
    {
        QFile file(filePath(name));
        return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray("(no such file)");
    }
};

/// Bytes in which no stretch repeats, so that any slip shows.
inline QByteArray countingBytes(qsizetype size)
{
    QByteArray bytes;
    for (int number = 0; bytes.size() < size; ++number)
        bytes += QByteArray::number(number) + '\0';
    return bytes.left(size);
}

} // namespace qs::test
