#pragma once

#include "min_tree.h"
#include "scheduler.h"
#include "uplink.h"

#include <deque>

namespace qs {

/// An `Uplink` for each client, used as one.
class Uplinks
{
public:
    /// The scheduler tells whose each job is.
    Uplinks(const Scenario &scenario, const Scheduler &scheduler)
        : m_scheduler(scheduler), m_wakes(scenario.clients, kNever, kNever)
    {
        for (int client = 0; client < scenario.clients; ++client)
            m_links.emplace_back(scenario, client);
    }

    void add(Time now, AttemptId id, std::int64_t bytes)
    {
        const std::uint32_t client = m_scheduler.clientOf(id.job);
        m_links[client].add(now, id, bytes);
        plan(client);
    }

    std::int64_t remaining(Time now, AttemptId id) const
    {
        return m_links[m_scheduler.clientOf(id.job)].remaining(now, id);
    }

    void remove(Time now, AttemptId id)
    {
        const std::uint32_t client = m_scheduler.clientOf(id.job);
        m_links[client].remove(now, id);
        plan(client);
    }

    Time nextWake() const { return m_wake; }

    std::optional<Uplink::Departure> pop(Time now)
    {
        if (nextWake() > now)
            return std::nullopt;
        const std::uint32_t client = m_wakes.firstLeast();
        const auto departure = m_links[client].pop(now);
        plan(client);
        return departure;
    }

private:
    void plan(std::uint32_t client)
    {
        m_wakes.set(client, m_links[client].nextWake());
        m_wake = m_wakes.least();
    }

    const Scheduler &m_scheduler;
    std::deque<Uplink> m_links;
    MinTree<Time> m_wakes;
    Time m_wake = kNever;
};

} // namespace qs
