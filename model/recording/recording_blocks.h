#pragma once

#include "file_format.h"
#include "input_error.h"

#include <QIODevice>

// The outer layer of a recording: a signature, a version, and then any bytes, in compressed blocks
// that are each checked before they are used.

namespace qs {

inline constexpr std::uint32_t kRecordingVersion = 1;

InputError damagedRecording(const QString &cause);

class BlockWriter
{
public:
    explicit BlockWriter(QIODevice &device, std::uint32_t version = kRecordingVersion);

    void write(std::string_view bytes);
    /// Writes the last block.
    void finish();

private:
    void putBytes(std::string_view bytes);
    void putNumber(std::uint32_t number);
    void putChecksum();
    void putBlock();

    QIODevice &m_device;
    std::string m_block;
    std::uint32_t m_checksum = 0;
};

/// Every member throws an `InputError` for a file that is not as a `BlockWriter` left it.
class BlockReader
{
public:
    explicit BlockReader(QIODevice &device);

    std::uint32_t version() const { return m_version; }
    /// Exactly `size` bytes, which last until the next call.
    std::string_view read(std::size_t size);
    bool atEnd() const { return m_rest.empty() && m_device.atEnd(); }

private:
    QByteArray takeBytes(qint64 size);
    std::uint32_t takeNumber();
    void takeChecksum();
    void takeBlock();

    QIODevice &m_device;
    std::string m_block;
    std::string_view m_rest; ///< What is still unread of the block.
    std::uint32_t m_version = 0;
    std::string m_joined; ///< A read that spans blocks.
    std::uint32_t m_checksum = 0;
};

} // namespace qs
