#pragma once

#include "command.h"
#include "program.h"

#include <algorithm>
#include <span>

namespace qs {

/// All that decides a run. A copy is cheap, however many jobs there are.
struct Scenario
{
    std::string name;
    std::string description;
    std::uint64_t seed = 1;
    Time stop = std::chrono::days(30);
    JobGroups jobs;
    ScaleSettings scale;
    ClientSettings client;
    std::optional<Program> program; ///< Takes the place of the client. See `asItRuns`.
    NetworkSettings network;
    ServerSettings server;
    bool hidesServer = false; ///< It is for a student to find out: nothing shows how it is built.
    int clients = 1;
    int servers = 1;
    /// What each server changes in `server`. Those that change nothing are left off its end.
    std::vector<ServerChange> serverDifferences;
    BalancerSettings balancer;
    Measured measured;
    std::vector<Command> commands; ///< In order of time, then of the file.

    std::span<const Command> commandsUpTo(Time moment) const;
    /// Jobs that exist once the commands up to `moment` have run.
    std::int64_t jobCount(Time moment = kNever) const;
    bool isFleet() const { return clients > 1 || servers > 1; }
    /// Of the server with that index.
    ServerSettings serverAt(Time moment, std::uint32_t index = 0) const;
    /// Without what any one server has of its own.
    ServerSettings sharedServerAt(Time moment) const;
    /// Before any command.
    ServerSettings serverAtStart(std::uint32_t index) const;
    void setServerCount(int count);
    /// Makes the change to how the servers start.
    void changeServers(const ServerChange &change);
    /// The limit as a person last set it; an adaptive limit moves on from there.
    int limitAt(Time moment) const;
    bool isHeldAt(Time moment) const;

    /// Puts `command` after those of its moment. Added jobs take the next ids, so later commands
    /// are renumbered to go on naming the same jobs.
    void insert(Command command);

    bool operator==(const Scenario &) const = default;
};

/// Without a program that the user has not said to run. With one that they have, without what that
/// replaces: all of the client but its limit, and the commands to the client.
Scenario asItRuns(Scenario scenario);

} // namespace qs
