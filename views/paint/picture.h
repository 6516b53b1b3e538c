#pragma once

#include "canvas.h"
#include "frame.h"
#include "trace.h"

namespace qs {

enum class View : std::uint8_t { Stage, Waterfall, Charts };

/// One view of a run as a picture that stands alone: on its own ground, under the scenario's title
/// and the time. `end` is the end of the run, up to which a time axis reaches.
void paintPicture(Canvas &canvas, QSizeF size, View view, const Trace &trace, const Frame &frame,
                  Time end);

} // namespace qs
