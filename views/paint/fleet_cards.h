#pragma once

#include "canvas.h"
#include "stage_layout.h"

// One client or one server of a fleet, drawn whole.

namespace qs {

/// Adds the client's jobs, and its free slots, to `layout`.
void layOutClientCard(StageLayout &layout, const Trace &trace, std::uint32_t client,
                      const QRectF &card, const Frame &frame);
/// All but its jobs.
void paintClientCard(Canvas &canvas, const Trace &trace, std::uint32_t client, const QRectF &card,
                     Time moment);
void paintServerCard(Canvas &canvas, const Trace &trace, std::uint32_t server, const QRectF &card,
                     Time moment);

} // namespace qs
