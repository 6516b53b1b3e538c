#include "link.h"

namespace qs {

Link::Link(const Scenario &scenario, EventFan &events, ServerRole role)
    : m_wayThere(scenario.network.rtt / 2), m_wayBack(scenario.network.rtt - m_wayThere),
      m_router(scenario, m_replies, events, role)
{}

void Link::endPassedOn(Time now, AttemptId id, Status status)
{
    m_router.endPassedOn(now, id, status);
    planWake();
}

void Link::changeServer(Time now, const ServerChange &change)
{
    m_router.change(now, change);
    planWake();
}

void Link::doWhatIsDue(Time now)
{
    m_router.finishWork(now);
    if (hasArrived(m_inbound, now))
        passOnInbound(now);
    if (m_wayBack > Time())
        delayReplies(now);
    planWake();
}

void Link::passOnInbound(Time now)
{
    do {
        const Inbound &inbound = m_inbound.front();
        if (inbound.isHangUp)
            m_router.loseClient(now, inbound.request.id);
        else
            m_router.route(now, inbound.request);
        m_inbound.pop();
    } while (hasArrived(m_inbound, now));
    // Work of no length ends here too, so that its reply beats a deadline at this instant.
    m_router.finishWork(now);
}

// What the servers have just answered sets off, and what has come the whole way takes its place.
[[gnu::noinline]] void Link::delayReplies(Time now)
{
    for (const Reply &reply : m_replies)
        m_outbound.push({now + m_wayBack, reply});
    m_replies.clear();
    for (; hasArrived(m_outbound, now); m_outbound.pop())
        m_replies.push_back(m_outbound.front().reply);
}

void Link::planWake()
{
    m_wake = m_router.nextWake();
    if (!m_inbound.empty())
        m_wake = earliest(m_wake, m_inbound.front().at);
    if (!m_outbound.empty())
        m_wake = earliest(m_wake, m_outbound.front().at);
}

} // namespace qs
