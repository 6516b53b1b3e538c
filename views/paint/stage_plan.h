#pragma once

#include "queue_path.h"
#include "stage_grid.h"

namespace qs {

enum class StagePart : std::uint8_t {
    Connections,
    Uplink,
    Rate,
    Tasks,
    Batch,
    MovingLimit,
    Pool,
    ServerRate,
    ServerPace,
    Breaker,
    Budget,
    Hedge,
    Shedding,
    Fault,
};

/// Where each part of the stage lies. It follows from the whole run and not from the moment, so
/// nothing shifts while it plays; only a change of the limit by hand resizes the slots.
struct StagePlan
{
    static constexpr double kHeadingHeight = 32;
    static constexpr double kCaptionHeight = 20;

    StagePlan(const Trace &trace, QSizeF size, Time moment);

    /// Where a token stands in a row, or in a lane at the share `progress` of its bar.
    QPointF anchorOf(const QRectF &cell, Look look, double progress = 0) const;
    /// The part of a lane or a row that no token passes.
    QRectF wordsOf(const QRectF &cell, Look look) const;
    /// A fraction lies between two rows.
    QRectF doneRow(double index) const;
    QPointF doneAnchor(double index) const;
    int doneRows() const;

    TokenSize token;
    /// Each has its heading above it.
    QRectF queueColumn, flightColumn, serverColumn, doneColumn;

    // A part that the scenario does not use has no places.
    QueuePath queue;
    StageGrid delay, backoff;
    StageGrid flight, bystanders;
    StageGrid work, hang;
    QueuePath serverQueue;
    QRectF serverBox, done, poolLog;
    /// Each request is drawn across from its job and not in `work`, since the server holds no
    /// others.
    bool serverMirrorsSlots = false;

    // The tracks: down to the slots, down from them, up to Done, and the one below that joins
    // these.
    double entryX = 0;
    double exitX = 0;
    double doneX = 0;
    double returnY = 0;
    /// Just outside the slots, where a token that has left one waits for its turn.
    double waitingX = 0;

    /// The meters along the foot of the stage.
    std::vector<std::pair<StagePart, QRectF>> meters;

private:
    /// Returns their top.
    double placeMeters(const Trace &trace, QSizeF size);
    void placeColumns(const Trace &trace, const QRectF &body);
    void placeSlots(const Trace &trace, int count, QRectF area);
    void placeServer(const Trace &trace, QRectF area);
    void placeWaits(const Trace &trace, QRectF area);
};

} // namespace qs
