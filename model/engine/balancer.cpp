#include "balancer.h"

#include <numeric>

namespace qs {

Balancer::Balancer(const Scenario &scenario, EventFan &events)
    : m_settings(scenario.balancer), m_seed(scenario.seed), m_events(events),
      m_loads(scenario.servers, 0, 4 * kEjected), m_errorsInARow(scenario.servers),
      m_servers(scenario.servers), m_places(scenario.servers), m_serving(scenario.servers)
{
    std::iota(m_servers.begin(), m_servers.end(), 0);
    std::iota(m_places.begin(), m_places.end(), 0);
}

std::uint32_t Balancer::choose(Time now, AttemptId id)
{
    takeBack(now);
    const std::uint32_t server = pick(id);
    assert(m_loads[server] < kEjected || m_serving == 0);
    m_loads.set(server, m_loads[server] + 1);
    m_afterLast = server + 1;
    m_events.record(now, Routed{id.job, shortNumber(id.attempt), server});
    return server;
}

std::uint32_t Balancer::pick(AttemptId id) const
{
    switch (m_settings.policy) {
    case Policy::RoundRobin:
        return m_loads.firstAtMost(m_serving > 0 ? kEjected - 1 : 2 * kEjected, m_afterLast);
    case Policy::LeastConnections:
        return m_loads.firstAtMost(m_loads.least(), m_afterLast);
    default:
        return pickAtRandom(id);
    }
}

std::uint32_t Balancer::pickAtRandom(AttemptId id) const
{
    const std::size_t count = m_serving > 0 ? m_serving : m_servers.size();
    const auto below = [&](std::size_t bound, Purpose purpose) {
        return static_cast<std::size_t>(Draw(m_seed, number(id.job), id.attempt, purpose).unit()
                                        * static_cast<double>(bound));
    };
    const std::size_t place = below(count, Purpose::FirstChoice);
    const std::uint32_t first = m_servers[place];
    if (m_settings.policy == Policy::Random || count == 1)
        return first;
    const std::uint32_t second =
        m_servers[(place + 1 + below(count - 1, Purpose::SecondChoice)) % count];
    return m_loads[second] < m_loads[first] ? second : first;
}

void Balancer::noteAnswer(Time now, std::uint32_t server, Status status)
{
    noteClientLeft(server);
    takeBack(now);
    if (m_settings.ejectAfter == kUnlimited || m_loads[server] >= kEjected)
        return;
    int &errors = m_errorsInARow[server];
    errors = status == Status::Dropped || code(status) / 100 == 5 ? errors + 1 : 0;
    if (errors >= m_settings.ejectAfter)
        eject(now, server);
}

void Balancer::eject(Time now, std::uint32_t server)
{
    m_errorsInARow[server] = 0;
    m_loads.set(server, m_loads[server] + kEjected);
    moveTo(server, --m_serving);
    m_ejections.push({now + m_settings.ejectFor, server});
    m_events.record(now, ServerEjected{m_ejections.back().until, server});
}

void Balancer::takeBack(Time now)
{
    for (; !m_ejections.empty() && m_ejections.front().until <= now; m_ejections.pop()) {
        const std::uint32_t server = m_ejections.front().server;
        m_loads.set(server, m_loads[server] - kEjected);
        moveTo(server, m_serving++);
    }
}

void Balancer::moveTo(std::uint32_t server, std::size_t place)
{
    const std::uint32_t other = m_servers[place];
    std::swap(m_servers[m_places[server]], m_servers[place]);
    std::swap(m_places[server], m_places[other]);
}

} // namespace qs
