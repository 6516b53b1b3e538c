#pragma once

#include "canvas.h"
#include "drawing_recorder.h"

namespace qs::test {

/// What a painter drew, and what can be told from that alone.
class Drawing
{
public:
    struct Drawn : Mark
    {
        QRectF box; ///< Of a text, what its letters cover.
    };

    Drawing(QSizeF size, const std::function<void(Canvas &)> &paint);

    const std::vector<Drawn> &marks() const { return m_marks; }
    /// The texts that lie within `area`, in the order of drawing.
    QStringList textsIn(const QRectF &area) const;
    QStringList texts() const { return textsIn(m_bounds); }

    /// Each of these describes the first fault that it finds, and is empty if there is none.
    QString cutOrCoveredText() const;
    /// Whatever is not where `settled` has it must show a job's number, and the colour of a state.
    /// Only the drops of a stream, which are no larger than `drop`, need no number.
    QString namelessMover(const Drawing &settled, double drop) const;

    /// A line for each mark.
    QStringList lines() const;

private:
    QRectF m_bounds;
    std::vector<Drawn> m_marks;
};

} // namespace qs::test
