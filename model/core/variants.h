#pragma once

#include "scenario.h"

namespace qs {

/// Scenarios that race on the same jobs, number of clients and seed. Each has its own client or
/// program, network, servers, balancer and commands. A scenario by itself is the only variant.
using Variants = std::vector<Scenario>;

inline constexpr std::size_t kMaxVariants = 4;

inline bool haveSameServers(const Scenario &one, const Scenario &other)
{
    return one.server == other.server && one.servers == other.servers
           && one.serverDifferences == other.serverDifferences;
}

inline void copyServers(const Scenario &from, Scenario &to)
{
    to.server = from.server;
    to.servers = from.servers;
    to.serverDifferences = from.serverDifferences;
}

/// `shared`, with the parts that `variant` has of its own.
inline Scenario withOwnParts(Scenario shared, const Scenario &variant)
{
    shared.client = variant.client;
    shared.program = variant.program;
    shared.network = variant.network;
    copyServers(variant, shared);
    shared.balancer = variant.balancer;
    shared.commands = variant.commands;
    return shared;
}

} // namespace qs
