#pragma once

#include "canvas.h"
#include "spans.h"

// Small pictures without text, for Home.

namespace qs {

/// The little that a thumbnail needs of a run, so that the trace need not be kept.
struct RunSketch
{
    /// A slice of the run's time.
    struct Column
    {
        int inFlight = 0;
        int waiting = 0;
        int notYetTasks = 0; ///< Jobs that wait without a task of their own.
        int backingOff = 0;
        int ok = 0;     ///< Jobs that ended so within the slice.
        int failed = 0; ///< Attempts that failed, and jobs that were rejected.
    };

    Time length{};
    /// A run of few jobs has a row for each, and one burst has rows for a sample. Any other has
    /// columns.
    std::vector<std::vector<Span>> rows;
    std::vector<Column> columns;
    int workers = 0; ///< If the client has a fixed number of them.
};

RunSketch sketchOf(const Trace &trace);

/// A waterfall of few jobs. Of many: the jobs in flight and waiting, over a strip of how they
/// ended. An empty sketch gives only the ground.
void paintThumbnail(Canvas &canvas, const QRectF &area, const RunSketch &sketch);

enum class HomeIcon : std::uint8_t { Lesson, Run, Code, Curve };

void paintHomeIcon(Canvas &canvas, const QRectF &area, HomeIcon icon);

} // namespace qs
