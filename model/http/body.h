#pragma once

#include <QIODevice>

namespace qs {

/// The body of a request: so many zeros. It can seek, because Qt would otherwise buffer all of
/// it; and it can hold bytes back, because loopback would otherwise swallow megabytes at once.
class Body : public QIODevice
{
    Q_OBJECT

public:
    explicit Body(qint64 size);

    qint64 size() const override { return m_size; }
    /// Lets only the first `bytes` be read for now.
    virtual void allow(qint64 bytes);
    /// Qt rewinds a body to send it again unasked, and gives up if it cannot.
    void setRewindable(bool rewindable) { m_rewindable = rewindable; }
    bool reset() override { return m_rewindable && QIODevice::reset(); }

protected:
    /// How many of the next `most` bytes are allowed.
    qint64 readable(qint64 most) const;
    qint64 readData(char *data, qint64 maxSize) override;
    qint64 writeData(const char * /*data*/, qint64 /*size*/) override { return -1; }

private:
    qint64 m_size;
    qint64 m_allowed;
    bool m_rewindable = true;
};

class BodyOfBytes final : public Body
{
public:
    explicit BodyOfBytes(QByteArray bytes) : Body(bytes.size()), m_bytes(std::move(bytes)) {}

protected:
    qint64 readData(char *data, qint64 maxSize) override;

private:
    QByteArray m_bytes;
};

} // namespace qs
