#pragma once

#include "request_parser.h"

namespace qs {

/// What tells one request from another, with hashes that never leave the process.
struct RequestIdentity
{
    std::size_t head = 0; ///< Of the method, the URL, and the headers that name a part of it.
    std::optional<std::size_t> start =
        {}; ///< Of the body's first block, or of all of a shorter one.
    std::optional<std::size_t> whole = {};
    std::optional<qint64> length = {}; ///< Of the body; for one in chunks, once it has ended.
    qint64 bytes = 0;                  ///< That have arrived.
    QByteArray method = {};
    bool onlyReads = false;

    bool operator==(const RequestIdentity &) const = default;
};

/// Works out a request's identity as its body arrives, and keeps at most a block of that.
class RequestDigest
{
public:
    explicit RequestDigest(const HttpRequest &request);

    void add(QByteArrayView piece);
    void finish();
    const RequestIdentity &identity() const { return m_identity; }

private:
    void hashBlock(qsizetype bytesToKeep);

    RequestIdentity m_identity;
    QByteArray m_boundary; ///< Of a form. A client draws a new one each time, so it is left out.
    QByteArray m_block;
    std::size_t m_hash = 0;
};

} // namespace qs
