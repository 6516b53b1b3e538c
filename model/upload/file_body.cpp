#include "file_body.h"

#include "file_system.h"
#include "native_paths.h"

#include <QCryptographicHash>
#include <QMimeDatabase>
#include <QUuid>

namespace qs {
namespace {

// As browsers do it.
QByteArray quotedInForm(QByteArray text)
{
    return '"' + text.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A") + '"';
}

} // namespace

QByteArray mediaTypeOf(const UploadFile &file)
{
    return QMimeDatabase()
        .mimeTypeForFile(file.name, QMimeDatabase::MatchExtension)
        .name()
        .toLatin1();
}

FileBody::Wrapping FileBody::Wrapping::of(const Destination &destination, const UploadFile &file)
{
    if (destination.isResumable())
        return {};
    if (destination.field.isEmpty() && destination.detectsType)
        return {mediaTypeOf(file)};
    // A presigned URL refuses a PUT with a type that it was not signed for.
    if (destination.field.isEmpty())
        return {destination.method == "PUT" ? "" : "application/octet-stream"};
    const QByteArray boundary = "queuescope" + QUuid::createUuid().toByteArray(QUuid::Id128);

    const QByteArray opening = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
    // They come first, since S3 ignores what follows the file.
    QByteArray fields;
    for (const auto &[name, value] : fieldsFor(destination, file.nameBytes))
        fields += opening + quotedInForm(name) + "\r\n\r\n" + value + "\r\n";

    return {"multipart/form-data; boundary=" + boundary,
            fields + opening + quotedInForm(destination.field.toUtf8())
                + "; filename=" + quotedInForm(file.nameBytes)
                + "\r\nContent-Type: " + mediaTypeOf(file) + "\r\n\r\n",
            "\r\n--" + boundary + "--\r\n"};
}

FileBody::FileBody(const FileSlice &slice, Wrapping wrapping)
    : Body(wrapping.head.size() + slice.size + wrapping.tail.size()),
      m_path(filePathOf(slice.file.path.toStdString())), m_fileSize(slice.file.size),
      m_sliceStart(slice.offset), m_sliceSize(slice.size), m_wrapping(std::move(wrapping)),
      m_modifiedNs(slice.isAsListed ? slice.file.modifiedNs : platform::modifiedNsOf(m_path)),
      m_fault(inspect()), m_readWhole(Body::size() == 0)
{
    if (m_fault != Status::None)
        return;
    m_file.rdbuf()->pubsetbuf(nullptr, 0);
    m_file.open(platform::pathToOpen(m_path), std::ios::binary);
    if (!m_file)
        m_fault = Status::Unreadable;
}

qint64 FileBody::fileBytesIn(qint64 bodyBytes) const
{
    return std::clamp<qint64>(bodyBytes - m_wrapping.head.size(), 0, m_sliceSize);
}

void FileBody::allow(qint64 bytes)
{
    Body::allow(bytes >= m_sliceSize ? size() : m_wrapping.head.size() + bytes);
}

Status FileBody::inspect() const
{
    std::error_code error;
    const qint64 size = platform::sizeOf(m_path, error);
    if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory)
        return Status::FileMissing;
    if (error)
        return Status::Unreadable;
    const bool rewritten = platform::modifiedNsOf(m_path) != m_modifiedNs;
    return size != m_fileSize || rewritten ? Status::FileChanged : Status::None;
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
    copyPart(m_wrapping.tail, headSize + m_sliceSize);

    const qint64 offset = fileBytesIn(from);
    if (const qint64 wanted = fileBytesIn(from + count) - offset; wanted > 0) {
        if (m_sliceStart + offset != m_fileOffset)
            m_file.seekg(m_sliceStart + offset);
        if (!m_file.read(data + (headSize + offset - from), wanted))
            return m_file.bad() ? Status::Unreadable : Status::FileChanged;
        m_fileOffset = m_sliceStart + offset + wanted;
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

SliceDigest digestOf(const FileSlice &slice, const Progress &progress)
{
    constexpr qint64 kPieceBytes = qint64{256} * 1024;
    FileBody body(slice, {});
    QCryptographicHash hash(QCryptographicHash::Md5);
    QByteArray piece(std::min(kPieceBytes, slice.size), Qt::Uninitialized);
    while (body.fault() == Status::None && !body.wasReadWhole()) {
        if (!progress(kUnknownProgress))
            return {Status::Cancelled};
        hash.addData(QByteArrayView(piece).first(body.read(piece.data(), piece.size())));
    }
    return body.fault() == Status::None ? SliceDigest{.md5 = hash.result()}
                                        : SliceDigest{body.fault()};
}

} // namespace qs
