#include "text_pieces.h"

#include "input_error.h"

#include <QIODevice>

namespace qs {

QByteArray TextPieces::next()
{
    QByteArray piece = m_encode(m_stream.read(1 << 18));
    m_taken += piece.size();
    if (std::max<std::int64_t>(m_stream.device()->size(), m_taken) > m_maxBytes)
        throw InputError(Tr::tr("is larger than the limit of %1 MiB").arg(m_maxBytes >> 20));
    return piece;
}

} // namespace qs
