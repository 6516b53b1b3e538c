#pragma once

#include "canvas.h"
#include "ids.h"
#include "states.h"

namespace qs {

/// One of the theme's hues, named where no theme is at hand.
using Tone = Hue Theme::*;

/// How a token looks. Its shape tells the same as its colour.
struct TokenStyle
{
    enum class Shape : std::uint8_t {
        Hollow, ///< It waits.
        Solid,  ///< It is in flight, or has succeeded.
        Square, ///< It has failed, or was rejected.
    };

    Tone tone = &Theme::waiting;
    Shape shape = Shape::Hollow;
};

TokenStyle tokenStyleOf(Phase phase, bool isBystander = false);

/// A disc, or a pill if the numbers are long.
struct TokenSize
{
    TokenSize() = default;
    TokenSize(double diameter, std::size_t highestNumber);

    QRectF at(QPointF centre) const
    {
        return {centre.x() - width / 2, centre.y() - height / 2, width, height};
    }
    /// Whether two tokens would come nearer than `gap`.
    bool collide(QPointF one, QPointF other, double gap = 0) const;

    double width = 0;
    double height = 0;
    Type type;
};

/// A job as a numbered disc. Nothing else travels.
struct Token
{
    QPointF centre;
    TokenSize size;
    JobId job = JobId::None;
    TokenStyle style = {};
    double opacity = 1;
    std::optional<double> countdown = {}; ///< The share of a wait that is left, drawn on its rim.

    QRectF rect() const { return size.at(centre); }
};

void paintToken(Canvas &canvas, const Token &token);

} // namespace qs
