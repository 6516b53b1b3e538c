#include "uplink.h"

#include <cmath>

namespace qs {

Uplink::Uplink(const Scenario &scenario, std::uint32_t client)
    : m_bytesPerUs(scenario.network.uplinkBytesPerSecond.value_or(1) / 1e6),
      m_dropEvery(scenario.network.dropEvery), m_dropDraws(scenario.seed, Purpose::LineDrop),
      m_client(client)
{}

// The moments depend on nothing that the client does, so every variant meets the same ones.
Time Uplink::firstDropAfter(Time moment) const
{
    for (std::int64_t span = moment / m_dropEvery;; ++span) {
        const Draw draw(m_dropDraws, m_client, static_cast<std::uint32_t>(span));
        const Time drop = span * m_dropEvery + fromMs(draw.unit() * toMs(m_dropEvery));
        if (drop > moment)
            return drop;
    }
}

double Uplink::shareAt(Time now) const
{
    if (m_throughAt.empty())
        return 0;
    const auto elapsed = static_cast<double>((now - m_shareTime).count());
    return m_share + elapsed * m_bytesPerUs / static_cast<double>(m_throughAt.size());
}

void Uplink::settle(Time now)
{
    m_share = shareAt(now);
    m_shareTime = now;
}

void Uplink::add(Time now, AttemptId id, std::int64_t bytes)
{
    settle(now);
    if (m_throughAt.empty() && m_dropEvery != kNever)
        m_dropsAt = firstDropAfter(now);
    const double throughAt = m_share + static_cast<double>(bytes);
    m_throughAt.emplace(id.key(), throughAt);
    m_bodies.push({throughAt, m_added++, id});
}

std::int64_t Uplink::remaining(Time now, AttemptId id) const
{
    const auto found = m_throughAt.find(id.key());
    if (found == m_throughAt.end())
        return 0;
    return std::max<std::int64_t>(0, std::llround(found->second - shareAt(now)));
}

void Uplink::remove(Time now, AttemptId id)
{
    if (!m_throughAt.contains(id.key()))
        return;
    settle(now);
    m_throughAt.erase(id.key());
    m_bodies.skipStale([this](const Body &body) { return m_throughAt.contains(body.id.key()); });
}

Time Uplink::nextThrough() const
{
    const double bytes = std::max(0.0, m_bodies.top().throughAt - m_share);
    const double micros = bytes * static_cast<double>(m_throughAt.size()) / m_bytesPerUs;
    // Up to the next microsecond, but not for what is only a rounding error past one.
    return after(m_shareTime, fromMs(std::ceil(micros - 1e-3) / 1e3));
}

std::optional<Uplink::Departure> Uplink::pop(Time now)
{
    if (nextWake() > now)
        return std::nullopt;
    Departure departure{m_bodies.top().id};
    if (m_dropsAt < nextThrough())
        departure.bytesUnsent = std::max<std::int64_t>(remaining(now, departure.id), 1);
    remove(now, departure.id);
    return departure;
}

} // namespace qs
