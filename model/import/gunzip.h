#pragma once

#include <QIODevice>

#include <zlib.h>

namespace qs {

/// Reads what a gzip file holds, as it goes.
class Gunzip final : public QIODevice
{
public:
    static bool isGzip(QIODevice &device) { return device.peek(2) == "\x1F\x8B"; }

    explicit Gunzip(QIODevice &packed);
    ~Gunzip() override;

    bool isSequential() const override { return true; }
    /// Throws if the text ended because the file is damaged or cut short.
    void check() const;

protected:
    qint64 readData(char *data, qint64 most) override;
    qint64 writeData(const char * /*data*/, qint64 /*size*/) override { return -1; }

private:
    QIODevice &m_packed;
    QByteArray m_input;
    z_stream m_stream{};
    int m_result = Z_OK;
};

} // namespace qs
