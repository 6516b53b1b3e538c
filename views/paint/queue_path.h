#pragma once

#include "animations.h"

namespace qs {

/// The places of a queue: one line that winds down from its head, which is at the top right.
class QueuePath
{
public:
    QueuePath() = default;
    /// With as many rows as `wanted` needs and the area holds. If they do not hold all, room is
    /// left for a line that counts the rest.
    QueuePath(const QRectF &area, const TokenSize &token, int wanted, bool isFedFromBelow = false);

    const TokenSize &token() const { return m_token; }
    /// It then ends at the left, where a track comes up.
    bool isFedFromBelow() const { return m_isFedFromBelow; }
    int capacity() const { return m_columns * m_rows; }
    /// A fraction lies on the way from one place to the next.
    QPointF pointAt(double place) const;
    QRectF bounds() const;
    QRectF footer() const;
    void paint(Canvas &canvas) const;

private:
    QPointF m_head;
    TokenSize m_token;
    bool m_isFedFromBelow = false;
    QSizeF m_pitch;
    int m_columns = 0;
    int m_rows = 0;
};

/// Who is in a queue at a position, from its head, and at most so many.
using QueueAt = std::function<std::vector<Stay>(Position position, std::size_t most)>;

struct QueueTokens
{
    std::vector<Token> tokens;
    std::vector<Position> events; ///< For each token, the one that put it in the queue.
    int shown = 0; ///< Of those who are in the queue; the rest are about to leave it.
};

/// The tokens of a queue, as they close up behind those who have left and make room for those who
/// come in between.
QueueTokens layOutQueue(const QueuePath &line, const Trace &trace, Position position,
                        const QueueAt &queueAt, const Animations &animations);

} // namespace qs
