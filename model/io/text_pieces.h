#pragma once

#include <QStringEncoder>
#include <QTextStream>

namespace qs {

/// A file as UTF-8, whichever Unicode encoding its byte order mark names, a piece at a time.
class TextPieces
{
public:
    TextPieces(QIODevice &device, std::int64_t maxBytes) : m_stream(&device), m_maxBytes(maxBytes)
    {}

    /// Empty at the end. Throws an `InputError` once the file is known to be too large.
    QByteArray next();

private:
    QTextStream m_stream;
    QStringEncoder m_encode{QStringEncoder::Utf8};
    std::int64_t m_maxBytes;
    std::int64_t m_taken = 0;
};

} // namespace qs
