#include "request_digest.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr qint64 kDigestBlockBytes = qint64{64} * 1024;

QByteArray boundaryOf(const HttpRequest &request)
{
    static const QRegularExpression form(QStringLiteral(R"(\Amultipart/.*\bboundary="?([^";]+))"),
                                         QRegularExpression::CaseInsensitiveOption);
    const std::optional<QByteArray> type = request.header("Content-Type");
    return type ? form.match(QString::fromLatin1(*type)).captured(1).toLatin1() : QByteArray();
}

/// By its method, or for a POST by what its path is called.
bool seemsToOnlyRead(const HttpRequest &request)
{
    static const QByteArrayList safeMethods{"GET",      "HEAD",   "OPTIONS",
                                            "PROPFIND", "REPORT", "QUERY"};
    static const QRegularExpression question(
        QStringLiteral("[^a-z](graphql|rpc|search|query|upload-pack|token|login|status|poll|ping|"
                       "heartbeat)/?\\z"),
        QRegularExpression::CaseInsensitiveOption);
    return safeMethods.contains(request.method)
           || (request.method == "POST" && QString::fromLatin1(request.path()).contains(question));
}

} // namespace

RequestDigest::RequestDigest(const HttpRequest &request) : m_boundary(boundaryOf(request))
{
    // Parts of one file share its URL, and copies of it share their source. A download that is
    // resumed asks for a range with the same end.
    QByteArray head = request.method + ' ' + request.target + '\n'
                      + request.header("Range").value_or("").split('-').last();
    for (const char *name : {"Content-Range", "Upload-Offset", "Destination"})
        head += '\n' + request.header(name).value_or(QByteArray());
    m_identity = {.head = qHash(head),
                  .length = request.length,
                  .method = request.method,
                  .onlyReads = seemsToOnlyRead(request)};
}

// The blocks end at fixed places, however the body arrives.
void RequestDigest::add(QByteArrayView piece)
{
    while (!piece.isEmpty()) {
        const qsizetype taken =
            std::min(piece.size(), kDigestBlockBytes - m_identity.bytes % kDigestBlockBytes);
        m_block.append(piece.first(taken));
        piece = piece.sliced(taken);
        m_identity.bytes += taken;
        if (m_identity.bytes % kDigestBlockBytes == 0)
            hashBlock(m_boundary.size());
    }
}

void RequestDigest::finish()
{
    hashBlock(0);
    m_block.clear();
    m_identity.whole = m_hash;
    m_identity.length = m_identity.bytes;
}

// What is kept may be the start of a boundary.
void RequestDigest::hashBlock(qsizetype bytesToKeep)
{
    if (!m_boundary.isEmpty())
        m_block.replace(m_boundary, QByteArrayView());
    const qsizetype hashed = std::max<qsizetype>(0, m_block.size() - bytesToKeep);
    m_hash = qHashBits(m_block.constData(), hashed, m_hash);
    m_block.remove(0, hashed);
    m_identity.start = m_identity.start.value_or(m_hash);
}

} // namespace qs
