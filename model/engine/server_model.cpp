#include "server_model.h"

namespace qs {

ServerModel::ServerModel(const Scenario &scenario, std::uint32_t index, std::vector<Reply> &answers,
                         EventSink &events)
    : m_settings(scenario.serverAtStart(index)), m_seed(scenario.seed), m_index(index),
      m_rate(m_settings.rate), m_answers(answers), m_events(events)
{
    m_visits.reserve(kMinIdMapRoom);
    if (m_settings.hasPace())
        m_clock.emplace();
}

void ServerModel::change(Time now, const ServerChange &change)
{
    const RateSettings before = m_settings.rate;
    change.applyTo(m_settings);

    if (m_settings.rate != before)
        m_rate = RateLimiter(m_settings.rate);
    if (m_settings.hasPace() && !m_clock)
        m_clock.emplace();
    serveLine(now);
    planWork(now);
}

bool ServerModel::isHanging(AttemptId id) const
{
    const auto found = m_visits.find(id.key());
    return found != m_visits.end() && found->second.state == RequestState::Hanging;
}

void ServerModel::finishWork(Time now)
{
    while (m_wake <= now) {
        m_workEndsAt == m_wake ? finishVisit(now, m_work.pop().visit) : shed(now);
        planWork(now);
    }
}

void ServerModel::arrive(Time now, const Request &request)
{
    if (const Status status = refusal(now); status != Status::None) {
        refuse(now, request.id, status);
        return;
    }
    Visit &visit = m_visits[request.id.key()];
    decide(visit, request);
    if (m_working < m_settings.capacity) {
        startWork(now, visit);
        planWork(now);
        return;
    }
    m_queue.join(now, request.id.key(), m_settings);
    m_wake = std::min(m_wake, m_queue.nextDeadline());
    report(now, request.id, RequestState::Queued);
}

void ServerModel::refuse(Time now, AttemptId id, Status status, bool isHeard)
{
    Reply reply{id, status};
    if (m_settings.retryAfter != kNever)
        reply.retryAfter = std::chrono::ceil<std::chrono::seconds>(m_settings.retryAfter);
    report(now, id, RequestState::Refused, status);
    if (isHeard)
        m_answers.push_back(reply);
}

void ServerModel::shed(Time now)
{
    const std::uint64_t key = m_queue.takeOverdue();
    const Visit &visit = m_visits.at(key);
    refuse(now, visit.reply.id, Status::Unavailable, !visit.abandoned);
    m_visits.erase(key);
}

Status ServerModel::refusal(Time now)
{
    if (m_settings.down)
        return Status::Unavailable;
    if (!m_rate.allows(now))
        return Status::TooManyRequests;
    if (m_rate.isOn())
        m_events.record({now, ServerTokenSpent{m_rate.spend(now), m_index}});
    const bool full = m_working >= m_settings.capacity && m_queue.size() >= m_settings.queue;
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
    visit.reply.service =
        request.service ? *request.service
                        : m_settings.serviceMs.sampleTime(
                            {m_seed, number(request.id.job), request.id.attempt, Purpose::Service},
                            request.rank);
    visit.hangs = happens(m_settings.hangRate, Purpose::Hang);
    visit.stopsOnHangUp = m_settings.cancelOnDisconnect;
    if (happens(m_settings.dropRate, Purpose::Drop))
        visit.reply.status = Status::Dropped;
    else if (request.status == Status::None)
        visit.reply.status =
            happens(m_settings.errorRate, Purpose::Error) ? Status::ServerError : Status::Ok;
}

void ServerModel::startWork(Time now, Visit &visit)
{
    assert(m_working < m_settings.capacity);
    visit.state = RequestState::Working;
    m_peak = std::max(m_peak, ++m_working);
    visit.workBegan = now;
    m_work.push({workClockAt(now) + visit.reply.service, m_started++, visit.reply.id.key()});
    report(now, visit.reply.id, RequestState::Working, Status::None, visit.reply.service);
}

void ServerModel::finishVisit(Time now, std::uint64_t key)
{
    auto found = m_visits.find(key);
    if (found == m_visits.end())
        return; // Stopped when its client left.
    Visit &visit = found.value();
    --m_working;
    if (m_clock)
        visit.reply.service = now - visit.workBegan;
    if (visit.hangs && !visit.abandoned) {
        visit.state = RequestState::Hanging;
        ++m_hanging;
        report(now, visit.reply.id, RequestState::Hanging);
    } else {
        report(now, visit.reply.id, RequestState::Answered, visit.reply.status);
        if (!visit.abandoned)
            m_answers.push_back(visit.reply);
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
    if (visit.state == RequestState::Queued)
        m_queue.leave(id.key());
    m_visits.erase(id.key());
    report(now, id, RequestState::Stopped);
    m_work.skipStale([this](const Work &work) { return m_visits.contains(work.visit); });
    serveLine(now);
    planWork(now);
}

void ServerModel::serveLine(Time now)
{
    while (!m_queue.empty() && m_working < m_settings.capacity)
        startWork(now, m_visits.at(m_queue.takeNext(m_settings.queueOrder)));
}

Time ServerModel::workClockAt(Time now)
{
    if (!m_clock)
        return now;
    m_clock->advanceTo(now);
    return m_clock->reading();
}

// After every change of the work or of the settings.
void ServerModel::planWork(Time now)
{
    if (m_clock)
        followLoad(now);
    m_workEndsAt =
        m_clock && !m_work.empty() ? m_clock->momentOf(m_work.top().at) : nextDue(m_work);
    m_wake = std::min(m_workEndsAt, m_queue.nextDeadline());
}

void ServerModel::followLoad(Time now)
{
    constexpr Time kHighestReading = 10 * kMaxRunTime;
    if (workClockAt(now) > kHighestReading) {
        std::vector<Work> all;
        while (!m_work.empty())
            all.push_back(m_work.pop());
        for (const Work &work : all)
            m_work.push({work.at - kHighestReading, work.order, work.visit});
        m_clock->setBack(kHighestReading);
    }
    const double pace = m_settings.speed / m_settings.stretch(m_working);
    if (pace != m_clock->pace()) {
        m_clock->setPace(pace);
        m_events.record({now, PaceChanged{pace, m_index}});
    }
}

void ServerModel::report(Time now, AttemptId id, RequestState state, Status status, Time work)
{
    m_events.record({now, RequestMoved{id.job, shortNumber(id.attempt), state, work, status}});
}

} // namespace qs
