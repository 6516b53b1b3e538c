#pragma once

#include "body.h"

#include <QTemporaryFile>

#include <optional>

namespace qs {

/// The body of a request on its way from a client to the upstream. What has been read is gone.
///
/// Qt sends no body without stating its length first. So one that comes in chunks is gathered
/// before it is sent, and if it is large, in a file that has no name.
class RelayedBody final : public Body
{
    Q_OBJECT

public:
    /// `length` is unset for a body in chunks.
    explicit RelayedBody(std::optional<qint64> length);

    /// Returns false if it cannot be stored; `errorString` then says why.
    bool append(QByteArrayView piece);
    /// Whether more should wait for `hasRoom`.
    bool isFull() const { return m_length && m_unread.size() >= kMemoryBytes; }
    qint64 size() const override { return m_length.value_or(m_received); }

signals:
    void hasRoom();

protected:
    qint64 readData(char *data, qint64 maxSize) override;

private:
    static constexpr qint64 kMemoryBytes = qint64{256} * 1024;

    std::optional<qint64> m_length;
    qint64 m_received = 0;
    QByteArray m_unread; ///< It follows what is in the file.
    std::optional<QTemporaryFile> m_file;
};

} // namespace qs
