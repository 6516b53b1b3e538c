#pragma once

#include "job_state.h"
#include "stage_layout.h"

namespace qs {

/// The text and style of an occupied place, at any level of detail.
struct ItemContent
{
    Tone tone = &Theme::waiting;
    QString title = {};
    QString shortTitle = {};
    QString size = {}; ///< Of an upload's body.
    QString note = {};
    std::optional<double> progress = {};
    Qt::PenStyle outline = Qt::NoPen;
    bool isHedged = false;
    std::optional<PartStates> parts = {}; ///< They take the place of `progress` in a bar.
};

/// A dot has no words.
ItemContent contentOf(const Trace &trace, const StageItem &item, Position position, Time moment);

/// Whether what the event put in a queue is a request that its client has given up, or a job that a
/// faulty limiter is about to let through.
bool isInTrouble(const Trace &trace, Position event, Position position, Time moment);

} // namespace qs
