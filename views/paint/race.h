#pragma once

#include "summary.h"
#include "waterfall.h"

namespace qs {

struct RaceLane
{
    QString settings; ///< What sets it apart from the others.
    std::shared_ptr<const Trace> trace;
    Summary summary;
};

/// Variants of one scenario over one axis of time, and a table of how they did.
struct Race
{
    std::vector<RaceLane> lanes;
    bool bySlot = false;
    std::optional<std::size_t> edited = {}; ///< The lane that the side panel shows.

    Time end() const;
    QRectF waterfallArea(QSizeF size, std::size_t lane) const;
    WaterfallWindow window() const { return {bySlot, Time(), end()}; }
};

/// A, B, C, D.
QString laneLetter(std::size_t lane);

void paintRace(Canvas &canvas, QSizeF size, const Race &race, const Frame &frame);

} // namespace qs
