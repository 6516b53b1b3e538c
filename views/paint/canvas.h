#pragma once

#include "theme.h"

#include <QPainter>

#include <functional>

namespace qs {

struct Type
{
    int pixels = 13;
    QFont::Weight weight = QFont::Normal;
};

// Each size and weight in the first frame costs the start a millisecond or two, so there are few.
inline constexpr Type kSmallType{12};
inline constexpr Type kBodyType{14};
inline constexpr Type kLabelType{14, QFont::Medium};
inline constexpr Type kStrongType{15, QFont::DemiBold};
inline constexpr Type kHeadingType{17, QFont::DemiBold};

enum class Glyph : std::uint8_t {
    Tick,
    Cross,
    Barred,
    Upload,
    Minus,
    Plus,
    ChevronRight,
    ChevronDown,
    StepBack,
    StepOn,
    Restart,
};

/// A painter and a theme, with the few shapes that all pictures are made of.
class Canvas
{
public:
    Canvas(QPainter &target, const Theme &colours);

    /// One line of plain text, with its middle left out if it does not fit. Returns the width that
    /// it took.
    double text(const QRectF &area, const QString &string, Type type, const QColor &colour,
                Qt::Alignment alignment = Qt::AlignLeft);
    /// Centred in the area's height. What the first line has no room for goes on a second.
    void twoLines(const QRectF &area, const QString &string, Type type, const QColor &colour);
    /// The first of `forms` that fits, or nothing.
    double firstThatFits(const QRectF &area, const QStringList &forms, Type type,
                         const QColor &colour, Qt::Alignment alignment = Qt::AlignLeft);
    /// In the type that fits, as many whole clauses from the start as do: a cut one would mislead.
    double clauses(const QRectF &area, const QString &string, Type type, const QColor &colour,
                   Qt::Alignment alignment = Qt::AlignLeft);
    /// `type` or, if the string is too wide in that, one up to two pixels smaller that is still
    /// legible.
    static Type typeToFit(const QString &string, Type type, double width);
    static double widthOf(const QString &string, Type type);

    void box(const QRectF &area, double radius, const QColor &fill,
             const QPen &outline = Qt::NoPen);
    /// With sharp edges, and much faster than a box.
    void fill(const QRectF &area, const QColor &colour);
    void line(QPointF from, QPointF to, const QPen &pen);
    /// A track, filled from the left.
    void bar(const QRectF &area, double fraction, const Hue &hue);
    /// A track, filled clockwise from the top.
    void ring(QPointF centre, double radius, double fraction, const Hue &hue, double width);
    void glyph(Glyph glyph, QPointF centre, double radius, const QColor &colour);

    QPainter &painter;
    const Theme &theme;
    /// If set, it is told of each text, and of its place on the device.
    std::function<void(const QRectF &, const QString &)> noteText;
};

} // namespace qs
