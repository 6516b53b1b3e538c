#pragma once

#include "command.h"
#include "part_layout.h"
#include "status.h"
#include "timebase.h"

#include <functional>
#include <optional>

namespace qs {

/// What the client asks of the server.
struct Request
{
    AttemptId id;
    std::size_t rank = 0; ///< The job's place in its group, for a list of service times.
    std::int64_t bodyBytes = 0;
    std::optional<Time> service = {}; ///< In place of the server's own.
    Status status = Status::None;     ///< The answer after the work, in place of a drawn one.
    PartNumber part = 0;
};

/// How an attempt ended.
struct Reply
{
    AttemptId id;
    Status status = Status::None; ///< From a gateway, `None` says to pass the request on.
    Time service{};               ///< How long the server worked on it.
    std::optional<Time> retryAfter = {};
    /// It went out on a connection that the server may have closed already, and is safe to send
    /// again. That is a new attempt, but uses no retry and counts as no failure.
    bool needsResend = false;
    bool isTransient = false; ///< The protocol says to retry it, whatever its status.
};

/// How an upload goes on that a real server has some of.
struct BegunParts
{
    std::int64_t partBytes = 1;
    std::vector<PartNumber> stored; ///< Not all of them.
};

/// Unset for a job that starts as the client's settings say.
using BegunPartsFinder = std::function<std::optional<BegunParts>(JobId)>;

/// What a driver must do after a round, in this order.
struct Outbox
{
    std::vector<AttemptId> aborts;
    std::vector<ServerChange> serverChanges;
    std::vector<Request> sends;

    bool isEmpty() const { return aborts.empty() && serverChanges.empty() && sends.empty(); }

    void clear()
    {
        aborts.clear();
        serverChanges.clear();
        sends.clear();
    }
};

} // namespace qs
