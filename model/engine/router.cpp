#include "router.h"

namespace qs {

Router::Router(const Scenario &scenario, std::vector<Reply> &answers, EventFan &events,
               ServerRole role)
    : m_shared{m_requests, answers, events, std::make_shared<const ServerSettings>(scenario.server),
               role},
      m_first(scenario, 0, m_shared), m_wakes(scenario.servers, kNever, kNever)
{
    m_others.reserve(scenario.servers - 1);
    for (int index = 1; index < scenario.servers; ++index)
        m_others.emplace_back(scenario, index, m_shared);
    if (!m_others.empty())
        m_balancer = std::make_unique<Balancer>(scenario, events);
}

template <typename Act>
void Router::use(Time now, std::uint32_t index, Act act)
{
    ServerModel &server = index == 0 ? m_first : m_others[index - 1];
    const std::size_t earlierAnswers = m_shared.answers.size();
    m_working -= server.working();
    m_hanging -= server.hanging();
    act(server);
    m_working += server.working();
    m_hanging += server.hanging();
    m_peak = std::max(m_peak, m_working);
    m_wakes.set(index, server.nextWake());
    for (const Reply &answer : std::span(m_shared.answers).subspan(earlierAnswers)) {
        if (answer.status != Status::None)
            m_balancer->noteAnswer(now, index, answer.status);
    }
}

[[gnu::noinline]] void Router::routeAmongMany(Time now, const Request &request)
{
    const std::uint32_t index = m_balancer->choose(now, request.id);
    use(now, index, [&](ServerModel &server) { server.arrive(now, request); });
}

[[gnu::noinline]] void Router::finishWorkOfMany(Time now)
{
    while (m_wakes.least() <= now)
        use(now, m_wakes.firstLeast(), [now](ServerModel &server) { server.finishWork(now); });
}

[[gnu::noinline]] void Router::loseClient(Time now, AttemptId id)
{
    HeldRequest *request = m_requests.find(id);
    if (request == nullptr || request->abandoned)
        return;
    if (!m_balancer) {
        m_first.loseClient(now, *request);
        return;
    }
    m_balancer->noteClientLeft(request->server);
    use(now, request->server, [&](ServerModel &server) { server.loseClient(now, *request); });
}

void Router::endPassedOn(Time now, AttemptId id, Status status)
{
    HeldRequest &request = *m_requests.find(id);
    const auto end = [&](ServerModel &server) { server.endPassedOn(now, request, status); };
    m_balancer ? use(now, request.server, end) : end(m_first);
}

double Router::paceOf(AttemptId id) const
{
    const std::uint32_t index = m_requests.find(id)->server;
    return (index == 0 ? m_first : m_others[index - 1]).pace();
}

void Router::change(Time now, const ServerChange &change)
{
    if (!m_balancer) {
        m_first.change(now, change);
        return;
    }
    const auto last = change.only.value_or(static_cast<std::uint32_t>(m_others.size()));
    for (std::uint32_t index = change.only.value_or(0); index <= last; ++index)
        use(now, index, [&](ServerModel &server) { server.change(now, change); });
}

bool Router::isHanging(AttemptId id) const
{
    const HeldRequest *request = m_requests.find(id);
    return request != nullptr && request->state == RequestState::Hanging;
}

} // namespace qs
