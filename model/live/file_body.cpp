#include "file_body.h"

#include <QFileInfo>
#include <QMimeDatabase>
#include <QUuid>

namespace qs {
namespace {

// As browsers do it.
QByteArray quotedInForm(const QString &text)
{
    return '"' + text.toUtf8().replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A") + '"';
}

} // namespace

FileBody::Wrapping FileBody::Wrapping::of(const QString &field, const QString &fileName)
{
    if (field.isEmpty())
        return {};
    const QByteArray boundary = "queuescope" + QUuid::createUuid().toByteArray(QUuid::Id128);
    const QMimeType type = QMimeDatabase().mimeTypeForFile(fileName, QMimeDatabase::MatchExtension);
    return {"multipart/form-data; boundary=" + boundary,
            "--" + boundary + "\r\nContent-Disposition: form-data; name=" + quotedInForm(field)
                + "; filename=" + quotedInForm(fileName)
                + "\r\nContent-Type: " + type.name().toLatin1() + "\r\n\r\n",
            "\r\n--" + boundary + "--\r\n"};
}

FileBody::FileBody(const UploadFile &file, Wrapping wrapping)
    : Body(wrapping.head.size() + file.size + wrapping.tail.size()), m_file(file.path),
      m_fileSize(file.size), m_wrapping(std::move(wrapping)), m_fault(inspect()),
      m_readWhole(Body::size() == 0)
{
    if (m_fault == Status::None && !m_file.open(ReadOnly | Unbuffered))
        m_fault = Status::Unreadable;
    if (m_fault == Status::None)
        m_modified = m_file.fileTime(QFile::FileModificationTime);
}

qint64 FileBody::fileBytesIn(qint64 bodyBytes) const
{
    return std::clamp<qint64>(bodyBytes - m_wrapping.head.size(), 0, m_fileSize);
}

void FileBody::allow(qint64 bytes)
{
    Body::allow(bytes >= m_fileSize ? size() : m_wrapping.head.size() + bytes);
}

Status FileBody::inspect() const
{
    const QFileInfo info(m_file.fileName());
    if (!info.exists()) {
        // It may well be there, in a closed folder or under a name that is not UTF-8.
        const QFileInfo folder(info.path());
        const bool isHidden = (folder.exists() && !folder.isExecutable())
                              || info.filePath().contains(QChar::ReplacementCharacter);
        return isHidden ? Status::Unreadable : Status::FileMissing;
    }
    if (!info.isFile())
        return Status::Unreadable;
    const bool rewritten = m_modified.isValid() && info.lastModified() != m_modified;
    return info.size() != m_fileSize || rewritten ? Status::FileChanged : Status::None;
}

Status FileBody::copy(char *data, qint64 from, qint64 count)
{
    const qint64 headSize = m_wrapping.head.size();
    const auto copyPart = [&](const QByteArray &part, qint64 start) {
        const qint64 first = std::max(from, start);
        const qint64 last = std::min(from + count, start + part.size());
        if (first < last)
            std::copy_n(part.constData() + (first - start), last - first, data + (first - from));
    };
    copyPart(m_wrapping.head, 0);
    copyPart(m_wrapping.tail, headSize + m_fileSize);

    const qint64 offset = fileBytesIn(from);
    if (const qint64 wanted = fileBytesIn(from + count) - offset; wanted > 0) {
        const qint64 got =
            m_file.seek(offset) ? m_file.read(data + (headSize + offset - from), wanted) : -1;
        if (got != wanted)
            return got < 0 ? Status::Unreadable : Status::FileChanged;
    }
    return from + count == size() ? inspect() : Status::None;
}

// A fault reads as a pause, which the owner ends by aborting the request.
qint64 FileBody::readData(char *data, qint64 maxSize)
{
    const qint64 count = readable(maxSize);
    if (m_fault != Status::None || count == 0)
        return 0;
    m_fault = copy(data, pos(), count);
    if (m_fault != Status::None) {
        emit failed();
        return 0;
    }
    m_readWhole = m_readWhole || pos() + count == size();
    return count;
}

} // namespace qs
