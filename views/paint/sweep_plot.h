#pragma once

#include "canvas.h"
#include "sweep_table.h"

namespace qs {

/// A panel for each measure: a line with its confidence band, or for two fields a heat map.
void paintSweep(Canvas &canvas, const QRectF &area, const SweepTable &table,
                std::optional<std::size_t> pointed = {});

std::optional<std::size_t> sweepPointAt(const QRectF &area, const SweepTable &table, QPointF point);

} // namespace qs
