#include "server_model.h"

namespace qs {

ServerModel::ServerModel(const Scenario &scenario, EventSink &events)
    : m_seed(scenario.seed), m_wayThere(scenario.network.rtt / 2),
      m_wayBack(scenario.network.rtt - m_wayThere), m_settings(scenario.server),
      m_rate(m_settings.rate), m_serviceTimes(m_seed, Purpose::Service), m_events(events)
{
    constexpr std::size_t kSparse = 64; // A few visits in a small table would often collide.
    m_visits.reserve(kSparse);
}

void ServerModel::send(Time now, const Request &request)
{
    Inbound &inbound = m_inbound.append();
    inbound.at = now + m_wayThere;
    inbound.request = request;
    inbound.isHangUp = false;
}

void ServerModel::hangUp(Time now, AttemptId id)
{
    m_inbound.push({now + m_wayThere, {id}, true});
}

void ServerModel::change(Time now, const ServerChange &change)
{
    const RateSettings before = m_settings.rate;
    change.applyTo(m_settings);
    m_serviceTimes.forget();
    if (m_settings.rate != before)
        m_rate = RateLimiter(m_settings.rate);
    serveLine(now);
}

bool ServerModel::isHanging(AttemptId id) const
{
    const auto found = m_visits.find(id.key());
    return found != m_visits.end() && found->second.state == RequestState::Hanging;
}

[[gnu::flatten]] const std::vector<Reply> &ServerModel::advance(Time now)
{
    m_replies.clear();
    // Work of no length ends here too, so that its reply beats a deadline at this instant.
    while (nextWake() <= now) {
        while (nextDue(m_work) <= now)
            finishWork(now, m_work.pop().visit);
        for (; nextOn(m_inbound) <= now; m_inbound.pop()) {
            const Inbound &inbound = m_inbound.front();
            inbound.isHangUp ? loseClient(now, inbound.request.id) : arrive(now, inbound.request);
        }
        for (; nextOn(m_outbound) <= now; m_outbound.pop())
            m_replies.push_back(m_outbound.front().reply);
    }
    return m_replies;
}

void ServerModel::arrive(Time now, const Request &request)
{
    if (const Status status = refusal(now); status != Status::None) {
        Reply reply{request.id, status};
        if (m_settings.retryAfter != kNever)
            reply.retryAfter = std::chrono::ceil<std::chrono::seconds>(m_settings.retryAfter);
        report(now, request.id, RequestState::Refused, code(status));
        sendBack(now, reply);
        return;
    }
    Visit &visit = m_visits[request.id.key()];
    decide(visit, request);
    if (m_working < m_settings.capacity) {
        startWork(now, visit);
        return;
    }
    ++m_inLine;
    m_line.push(request.id.key());
    report(now, request.id, RequestState::InLine);
}

Status ServerModel::refusal(Time now)
{
    if (m_settings.down)
        return Status::Unavailable;
    if (!m_rate.allows(now))
        return Status::TooManyRequests;
    if (m_rate.isOn())
        m_events.record(Event::of(EventKind::ServerTokenSpent, now, m_rate.spend(now).count()));
    const bool full = m_working >= m_settings.capacity && m_inLine >= m_settings.queue;
    return full ? Status::Unavailable : Status::None;
}

void ServerModel::decide(Visit &visit, const Request &request)
{
    const auto happens = [&](double chance, Purpose purpose) {
        return chance > 0
               && Draw(m_seed, number(request.id.job), request.id.attempt, purpose).happens(chance);
    };

    visit.reply.id = request.id;
    visit.reply.status = request.status;
    visit.reply.service = request.service
                              ? *request.service
                              : m_serviceTimes.draw(m_settings.serviceMs, request.id.job,
                                                    request.id.attempt, request.rank);
    visit.hangs = happens(m_settings.hangRate, Purpose::Hang);
    visit.stopsOnHangUp = m_settings.cancelOnDisconnect;
    if (happens(m_settings.dropRate, Purpose::Drop))
        visit.reply.status = Status::Dropped;
    else if (request.status == Status::None)
        visit.reply.status =
            happens(m_settings.errorRate, Purpose::Error) ? Status::ServerError : Status::Ok;
}

void ServerModel::sendBack(Time now, const Reply &reply)
{
    if (m_wayBack == Time())
        m_replies.push_back(reply);
    else
        m_outbound.push({now + m_wayBack, reply});
}

void ServerModel::startWork(Time now, Visit &visit)
{
    visit.state = RequestState::Working;
    m_peak = std::max(m_peak, ++m_working);
    m_work.push({now + visit.reply.service, m_started++, visit.reply.id.key()});
    report(now, visit.reply.id, RequestState::Working, visit.reply.service.count());
}

void ServerModel::finishWork(Time now, std::uint64_t key)
{
    auto found = m_visits.find(key);
    if (found == m_visits.end())
        return; // Stopped when its client left.
    Visit &visit = found.value();
    --m_working;
    if (visit.hangs && !visit.abandoned) {
        visit.state = RequestState::Hanging;
        ++m_hanging;
        report(now, visit.reply.id, RequestState::Hanging);
    } else {
        report(now, visit.reply.id, RequestState::Answered, code(visit.reply.status));
        if (!visit.abandoned)
            sendBack(now, visit.reply);
        m_visits.erase(key);
    }
    serveLine(now);
}

void ServerModel::loseClient(Time now, AttemptId id)
{
    auto found = m_visits.find(id.key());
    if (found == m_visits.end())
        return;
    Visit &visit = found.value();
    if (visit.state != RequestState::Hanging && !visit.stopsOnHangUp) {
        visit.abandoned = true;
        report(now, id, RequestState::Abandoned);
        return;
    }
    m_hanging -= visit.state == RequestState::Hanging ? 1 : 0;
    m_working -= visit.state == RequestState::Working ? 1 : 0;
    m_inLine -= visit.state == RequestState::InLine ? 1 : 0;
    m_visits.erase(id.key());
    report(now, id, RequestState::Stopped);
    m_work.skipStale([this](const Work &work) { return m_visits.contains(work.visit); });
    serveLine(now);
}

void ServerModel::serveLine(Time now)
{
    for (; m_inLine > 0 && m_working < m_settings.capacity; m_line.pop()) {
        if (auto found = m_visits.find(m_line.front()); found != m_visits.end()) {
            --m_inLine;
            startWork(now, found.value());
        }
    }
}

void ServerModel::report(Time now, AttemptId id, RequestState state, std::int64_t value)
{
    m_events.record(
        Event::of(EventKind::RequestMoved, now, value, state, number(id.job), id.attempt));
}

} // namespace qs
