#pragma once

#include "canvas.h"
#include "frame.h"
#include "trace.h"

namespace qs {

struct Race;

enum class View : std::uint8_t { Stage, Waterfall, Charts };

/// One view of a run as a picture that stands alone: on its own ground, under the scenario's title
/// and the time. `end` is the end of the run, up to which a time axis reaches.
void paintPicture(Canvas &canvas, QSizeF size, View view, const Trace &trace, const Frame &frame,
                  Time end, bool bySlot = false);

void paintRacePicture(Canvas &canvas, QSizeF size, const Race &race, const QString &title,
                      const Frame &frame);

} // namespace qs
