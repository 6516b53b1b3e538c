#pragma once

#include "probe_log.h"

#include <QStringList>

// What can show in a probe's log, and is no effect of load that a model could hold.

namespace qs {

struct Pause
{
    Time from{};
    Time to{};

    Time length() const { return to - from; }
    bool overlaps(const SentRequest &request) const
    {
        return request.start < to && request.end > from;
    }
};

/// Times in which the server answered nothing, for much longer than any request otherwise takes.
std::vector<Pause> findPauses(const ProbeLog &log);

/// The first request from which on the server refused all, if it had accepted some before.
std::optional<std::size_t> findShutOut(const ProbeLog &log);

/// How much longer a request takes that opens a connection, if most do not.
Time timeToConnect(const ProbeLog &log);

/// A doubt if answers came from a cache, or may have.
std::optional<QString> doubtAboutCache(const ProbeLog &log, bool requestsVary);

} // namespace qs
