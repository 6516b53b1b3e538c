#pragma once

#include "ids.h"
#include "motion.h"

#include <vector>

namespace qs {

/// What a picture depends on, besides its trace and its size.
struct Frame
{
    Time time{};
    JobId selected = JobId::None;
    Motion motion = {};
    bool largeType = false;
    std::vector<JobId> highlighted = {}; ///< The jobs that a lesson points at.
    bool serverIsUnseen = false;         ///< It is a real one, or one that a lesson keeps secret.
    Opened opened = {};
    bool isNarrow = false;   ///< The stage gives up width before it shrinks its type.
    bool opensParts = false; ///< A click opens a client or a server, as it does in the window.
    bool isPreview = false;  ///< The run is yet to begin, so nothing says why the queue waits.
};

} // namespace qs
