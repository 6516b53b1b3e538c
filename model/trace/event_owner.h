#pragma once

#include "event.h"
#include "roster.h"

namespace qs {

inline std::optional<std::uint32_t> clientNamedBy(const Event &event)
{
    if (event.is<LimitSet, GateChanged, TokenSpent, PoolChanged, BreakerChanged, BudgetChanged>())
        return event.packed().subject;
    return std::nullopt;
}

/// The client that an event tells of. Unset if it is a server's, or nobody's.
inline std::optional<std::uint32_t> clientOf(const Event &event, const Roster &roster)
{
    if (event.is<JobMoved, AttemptEnded, HedgeStarted, RetryRefused, PartMoved>())
        return roster.clientOf(event.job());
    if (const auto move = event.as<ObjectMoved>())
        return (move->object - 1) % roster.clients();
    return clientNamedBy(event);
}

/// The server that an event names. A `RequestMoved` names none: its `Routed` has.
inline std::optional<std::uint32_t> serverOf(const Event &event)
{
    if (const auto routed = event.as<Routed>())
        return routed->server;
    if (event.is<ServerTokenSpent, PaceChanged, ServerEjected>())
        return event.packed().subject;
    return std::nullopt;
}

} // namespace qs
