#pragma once

#include <QColor>
#include <QFont>

namespace qs {

/// A colour for marks and text, and a wash of it for the ground under them.
struct Hue
{
    QColor strong;
    QColor wash;
};

/// The hues differ in lightness and along the blue-yellow axis, so they stay apart without red or
/// green vision; and no state shows by colour alone.
struct Theme
{
    QColor ground;
    QColor card;
    QColor line;
    QColor text;
    QColor onStrong; ///< Text on a strong hue.
    QColor marker;   ///< Around what a lesson points at.
    Hue waiting;
    Hue flight;
    Hue ok;
    Hue failed;
    Hue backoff;
    Hue bystander;

    const QColor &muted() const { return waiting.strong; }
    /// The ground of a place that holds others, on a card.
    QColor tray() const;

    static const Theme &light();
    static const Theme &dark();
};

QFont themeFont(int pixels, QFont::Weight weight = QFont::Normal);

QColor blend(const QColor &from, const QColor &to, double fraction);

} // namespace qs
