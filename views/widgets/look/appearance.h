#pragma once

#include "frame.h"
#include "theme.h"

#include <functional>

class QObject;
class QPalette;
class QWidget;

namespace qs {

class ViewState;

enum class Scheme : std::uint8_t { Platform, Light, Dark };

/// Gives the whole application its style, font and palette.
void applyScheme(Scheme scheme);

/// The theme that a palette from `applyScheme` stands for.
const Theme &themeOf(const QPalette &palette);

void setReducedMotion(bool reduced);
void setLargeType(bool large);
bool isTypeLarge();
/// Calls `fit` now, and whenever type becomes large or small, for as long as `owner` lives.
void followTypeSize(QObject *owner, const std::function<void()> &fit);
/// By how much type grows in this widget's window: 1 unless type is large.
double typeZoom(const QWidget &widget);
/// Sizes the type of `widget`, and of each widget in it that has a font of its own, by `typeZoom`.
void zoomType(QWidget &widget);
/// Changes the size from which `zoomType` starts.
void setUsualTypeSize(QWidget &widget, int pixels);
/// What the views should show of the run now.
Frame frameOf(const ViewState &state);

} // namespace qs
