#pragma once

#include "field.h"

namespace qs {

struct Strategy;

/// The parts of the side panel.
enum class Side : std::uint8_t { Client, Jobs, Server, Run };

/// Fields that belong together.
struct Topic
{
    Side side;
    QString title;
    /// Of sections and fields. A field goes to the topic with the longest path that it is within,
    /// so a new field needs no entry.
    std::vector<std::string_view> paths;
    QString untouched = {}; ///< The summary while nothing is set.
    const Strategy *onlyFor = nullptr;
    bool onlyIfMeasured = false;
    std::vector<const Field<Scenario> *> fields = {};
};

const std::vector<Topic> &topics();

} // namespace qs
