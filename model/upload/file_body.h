#pragma once

#include "body.h"
#include "status.h"
#include "upload.h"

#include <filesystem>
#include <fstream>

namespace qs {

/// The bytes of a file that one request carries.
struct FileSlice
{
    UploadFile file;
    qint64 offset = 0;
    qint64 size = file.size;
    /// The file must not have been written to since it was listed, and not only since it was
    /// opened.
    bool isAsListed = false;
};

QByteArray mediaTypeOf(const UploadFile &file);

/// A slice of a file as a request's body, bare or in a multipart form. It stands in for
/// `QHttpMultiPart`, which crashes when a file shrinks. The last bytes go out only if the file is
/// still as it was, so that no server takes a mixture of two versions for a whole file.
class FileBody final : public Body
{
    Q_OBJECT

public:
    /// What stands around the file's bytes.
    struct Wrapping
    {
        QByteArray contentType = {}; ///< Empty: none is sent.
        QByteArray head = {};
        QByteArray tail = {};

        static Wrapping of(const Destination &destination, const UploadFile &file);
    };

    FileBody(const FileSlice &slice, Wrapping wrapping);

    /// Why the file cannot be sent, or `None`.
    Status fault() const { return m_fault; }
    bool wasReadWhole() const { return m_readWhole; }
    /// How many bytes of the file are among the body's first `bodyBytes`.
    qint64 fileBytesIn(qint64 bodyBytes) const;
    /// Counts bytes of the file.
    void allow(qint64 bytes) override;

signals:
    /// From now on nothing can be read.
    void failed();

protected:
    qint64 readData(char *data, qint64 maxSize) override;

private:
    Status inspect() const;
    Status copy(char *data, qint64 from, qint64 count);

    std::filesystem::path m_path;
    std::ifstream m_file; ///< A `QFile` cannot open a name that is not UTF-8.
    qint64 m_fileSize;
    qint64 m_sliceStart;
    qint64 m_sliceSize;
    qint64 m_fileOffset = 0;
    Wrapping m_wrapping;
    qint64 m_modifiedNs;
    Status m_fault = Status::None;
    bool m_readWhole;
};

struct SliceDigest
{
    Status fault = Status::None;
    QByteArray md5 = {};
};

/// Reads the slice. If `progress` cancels, the fault is `Cancelled`.
SliceDigest digestOf(const FileSlice &slice, const Progress &progress);

} // namespace qs
