#include "recording_blocks.h"

#include "files.h"

#include <QtEndian>

#include <zlib.h>

namespace qs {
namespace {

constexpr std::size_t kBlockBytes = 1 << 20;
constexpr std::size_t kMaxPackedBytes = 2 * kBlockBytes;

std::uint32_t extendChecksum(std::uint32_t checksum, std::string_view bytes)
{
    return crc32_z(checksum, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
}

} // namespace

InputError damagedRecording(const QString &cause)
{
    return InputError(Tr::tr("this recording is damaged: %1").arg(cause));
}

BlockWriter::BlockWriter(QIODevice &device, std::uint32_t version) : m_device(device)
{
    putBytes(kRecordingSignature);
    putNumber(version);
    putChecksum();
}

void BlockWriter::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, kBlockBytes - m_block.size());
        m_block.append(piece);
        bytes.remove_prefix(piece.size());
        if (m_block.size() == kBlockBytes)
            putBlock();
    }
}

void BlockWriter::finish()
{
    if (!m_block.empty())
        putBlock();
}

void BlockWriter::putBytes(std::string_view bytes)
{
    m_checksum = extendChecksum(m_checksum, bytes);
    put(m_device, bytes);
}

void BlockWriter::putNumber(std::uint32_t number)
{
    std::array<char, sizeof number> bytes{};
    qToLittleEndian(number, bytes.data());
    putBytes({bytes.data(), bytes.size()});
}

// The checksum leaves out earlier checksums. A CRC that takes in its own value always comes to the
// same constant, and would not notice blocks that had changed places.
void BlockWriter::putChecksum()
{
    const std::uint32_t checksum = m_checksum;
    putNumber(checksum);
    m_checksum = checksum;
}

void BlockWriter::putBlock()
{
    uLongf size = compressBound(m_block.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef *>(packed.data()), &size,
                  reinterpret_cast<const Bytef *>(m_block.data()), m_block.size(), Z_BEST_SPEED)
        != Z_OK)
        throw std::bad_alloc();
    putNumber(size);
    putBytes({packed.data(), size});
    putChecksum();
    m_block.clear();
}

BlockReader::BlockReader(QIODevice &device) : m_device(device)
{
    if (device.read(std::ssize(kRecordingSignature)).toStdString() != kRecordingSignature)
        throw InputError(Tr::tr("is not a Queuescope recording, or its start is damaged"));
    m_checksum = extendChecksum(0, kRecordingSignature);
    m_version = takeNumber();
    takeChecksum();
    if (m_version == 0)
        throw damagedRecording(Tr::tr("there is no version 0"));
    if (m_version > kRecordingVersion) {
        throw InputError(Tr::tr("this recording has version %1, from a newer Queuescope; this one "
                                "reads up to version %2")
                             .arg(m_version)
                             .arg(kRecordingVersion));
    }
}

std::string_view BlockReader::read(std::size_t size)
{
    const auto take = [this](std::size_t most) {
        const std::string_view piece = m_rest.substr(0, most);
        m_rest.remove_prefix(piece.size());
        return piece;
    };
    if (size <= m_rest.size())
        return take(size);
    m_joined = std::string(take(size));
    while (m_joined.size() < size) {
        takeBlock();
        m_joined.append(take(size - m_joined.size()));
    }
    return m_joined;
}

QByteArray BlockReader::takeBytes(qint64 size)
{
    QByteArray bytes = m_device.read(size);
    if (bytes.size() != size)
        throw damagedRecording(Tr::tr("it is cut short"));
    m_checksum = extendChecksum(m_checksum, {bytes.constData(), static_cast<std::size_t>(size)});
    return bytes;
}

std::uint32_t BlockReader::takeNumber()
{
    return qFromLittleEndian<std::uint32_t>(takeBytes(sizeof(std::uint32_t)).constData());
}

void BlockReader::takeChecksum()
{
    const std::uint32_t expected = m_checksum;
    if (takeNumber() != expected)
        throw damagedRecording(Tr::tr("its checksum does not match"));
    m_checksum = expected;
}

void BlockReader::takeBlock()
{
    const std::uint32_t packedSize = takeNumber();
    if (packedSize == 0 || packedSize > kMaxPackedBytes)
        throw damagedRecording(Tr::tr("a block has an impossible size"));
    const QByteArray packed = takeBytes(packedSize);
    takeChecksum();

    m_block.resize(kBlockBytes);
    uLongf size = m_block.size();
    if (uncompress(reinterpret_cast<Bytef *>(m_block.data()), &size,
                   reinterpret_cast<const Bytef *>(packed.constData()), packedSize)
        != Z_OK)
        throw damagedRecording(Tr::tr("a block cannot be unpacked"));
    m_rest = {m_block.data(), size};
}

} // namespace qs
