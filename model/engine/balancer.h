#pragma once

#include "event.h"
#include "fifo.h"
#include "min_tree.h"
#include "scenario.h"

namespace qs {

/// Chooses a server for each attempt, and ejects those that keep failing. It knows only what has
/// passed through it.
class Balancer
{
public:
    Balancer(const Scenario &scenario, EventFan &events);

    /// The server counts as busy with it until one of the next two.
    std::uint32_t choose(Time now, AttemptId id);
    void noteAnswer(Time now, std::uint32_t server, Status status);
    void noteClientLeft(std::uint32_t server) { m_loads.set(server, m_loads[server] - 1); }

private:
    struct Ejection
    {
        Time until;
        std::uint32_t server;
    };

    /// Added to the load of an ejected server, so that it is the last choice.
    static constexpr std::int64_t kEjected = std::int64_t{1} << 40;

    std::uint32_t pick(AttemptId id) const;
    std::uint32_t pickAtRandom(AttemptId id) const;
    void eject(Time now, std::uint32_t server);
    /// The servers whose time is up.
    void takeBack(Time now);
    void moveTo(std::uint32_t server, std::size_t place);

    BalancerSettings m_settings;
    std::uint64_t m_seed;
    EventFan &m_events;
    MinTree<std::int64_t> m_loads;
    std::vector<int> m_errorsInARow;
    std::vector<std::uint32_t> m_servers; ///< The first `m_serving` of them are not ejected.
    std::vector<std::size_t> m_places;    ///< Of each server, among those.
    std::size_t m_serving;
    Fifo<Ejection> m_ejections;
    std::uint32_t m_afterLast = 0;
};

} // namespace qs
