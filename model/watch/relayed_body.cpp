#include "relayed_body.h"

namespace qs {

RelayedBody::RelayedBody(std::optional<qint64> length) : Body(0), m_length(length) {}

bool RelayedBody::append(QByteArrayView piece)
{
    m_received += piece.size();
    const bool wasEmpty = m_unread.isEmpty();
    m_unread.append(piece);
    if (m_length && wasEmpty)
        emit readyRead();
    if (m_length || m_unread.size() < kMemoryBytes)
        return true;

    QTemporaryFile &file = m_file ? *m_file : m_file.emplace();
    if ((file.isOpen() || file.open()) && file.write(m_unread) == m_unread.size() && file.flush()) {
        m_unread.resize(0);
        return true;
    }
    setErrorString(file.errorString());
    return false;
}

qint64 RelayedBody::readData(char *data, qint64 maxSize)
{
    if (m_file && pos() < m_received - m_unread.size()) {
        if (m_file->pos() != pos())
            m_file->seek(pos());
        return m_file->read(data, maxSize);
    }
    const bool wasFull = isFull();
    const qint64 count = std::min(maxSize, m_unread.size());
    std::copy_n(m_unread.constData(), count, data);
    m_unread.remove(0, count);
    if (wasFull && !isFull())
        emit hasRoom();
    return count;
}

} // namespace qs
