#pragma once

#include "frame.h"
#include "theme.h"

class QPalette;

namespace qs {

class OpenRun;

enum class Scheme : std::uint8_t { Platform, Light, Dark };

/// Gives the whole application its style, font and palette.
void applyScheme(Scheme scheme);

/// The theme that a palette from `applyScheme` stands for.
const Theme &themeOf(const QPalette &palette);

void setReducedMotion(bool reduced);
void setLargeType(bool large);
/// What the views should show of the run now.
Frame frameOf(const OpenRun &run);

} // namespace qs
