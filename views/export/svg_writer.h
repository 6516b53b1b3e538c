#pragma once

#include "drawing_recorder.h"

namespace qs {

/// The marks as an SVG document in UTF-8, in which a unit is a browser's pixel.
QByteArray svgOf(QSize size, const std::vector<Mark> &marks);

} // namespace qs
