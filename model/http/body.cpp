#include "body.h"

namespace qs {

Body::Body(qint64 size) : m_size(size), m_allowed(size)
{
    QIODevice::open(ReadOnly | Unbuffered);
}

void Body::allow(qint64 bytes)
{
    if (std::exchange(m_allowed, bytes) < bytes)
        emit readyRead();
}

qint64 Body::readable(qint64 most) const
{
    return std::clamp<qint64>(m_allowed - pos(), 0, most);
}

qint64 Body::readData(char *data, qint64 maxSize)
{
    const qint64 count = readable(maxSize);
    std::fill_n(data, count, '\0');
    return count;
}

qint64 BodyOfBytes::readData(char *data, qint64 maxSize)
{
    const qint64 count = readable(maxSize);
    std::copy_n(m_bytes.constData() + pos(), count, data);
    return count;
}

} // namespace qs
