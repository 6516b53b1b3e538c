#include "server_model.h"

namespace qs {

ServerModel::ServerModel(const Scenario &scenario, std::uint32_t index,
                         const ServerContext &context)
    : m_requests(context.requests), m_answers(context.answers), m_events(context.events),
      m_seed(scenario.seed), m_serviceDraws(m_seed, Purpose::Service), m_index(index),
      m_role(context.role),
      m_settings(index < scenario.serverDifferences.size()
                     ? std::make_shared<const ServerSettings>(scenario.serverAtStart(index))
                     : context.settings),
      m_queue(m_requests), m_rate(m_settings->rate)
{
    if (m_settings->hasPace())
        m_clock.emplace();
}

void ServerModel::change(Time now, const ServerChange &change)
{
    ServerSettings settings = *m_settings;
    change.applyTo(settings);
    if (settings.rate != m_settings->rate)
        m_rate = RateLimiter(settings.rate);
    m_settings = std::make_shared<const ServerSettings>(std::move(settings));

    if (m_settings->hasPace() && !m_clock)
        m_clock.emplace();
    serveQueue(now);
    planWork(now);
}

void ServerModel::finishNext(Time now)
{
    m_workEndsAt == m_wake ? finishRequest(now, m_work.pop().request) : shed(now);
    planWork(now);
}

void ServerModel::arrive(Time now, const Request &request)
{
    if (const Status status = refusal(now); status != Status::None) {
        refuse(now, request.id, status);
        return;
    }
    const Handle handle = m_requests.add(request.id, {request.id});
    decide(m_requests[handle], request);
    if (m_working < m_settings->capacity) {
        startWork(now, handle);
        planWork(now);
        return;
    }
    m_queue.join(now, handle, *m_settings);
    m_wake = std::min(m_wake, m_queue.nextDeadline());
    report(now, request.id, RequestState::Queued);
}

[[gnu::noinline]] void ServerModel::refuse(Time now, AttemptId id, Status status, bool isHeard)
{
    Reply reply{id, status};
    if (m_settings->retryAfter != kNever)
        reply.retryAfter = std::chrono::ceil<std::chrono::seconds>(m_settings->retryAfter);
    report(now, id, RequestState::Refused, status);
    if (isHeard)
        m_answers.push_back(reply);
}

[[gnu::noinline]] void ServerModel::shed(Time now)
{
    const HeldRequest &request = m_requests[m_queue.firstToTimeOut()];
    refuse(now, request.id, Status::Unavailable, !request.abandoned);
    m_requests.erase(request.id);
    m_queue.noteLeft();
}

Status ServerModel::refusal(Time now)
{
    if (m_settings->down)
        return Status::Unavailable;
    if (m_settings->rate.isOn()) {
        if (!m_rate.allows(now))
            return Status::TooManyRequests;
        m_events.record(now, ServerTokenSpent{m_rate.spend(now), m_index});
    }
    const bool full = m_working >= m_settings->capacity && m_queue.size() >= m_settings->queue;
    return full ? Status::Unavailable : Status::None;
}

void ServerModel::decide(HeldRequest &held, const Request &request) const
{
    const AttemptId id = request.id;
    const auto happens = [&](double chance, Purpose purpose) {
        return chance > 0 && Draw(m_seed, number(id.job), id.attempt, purpose).happens(chance);
    };

    held.server = static_cast<std::uint16_t>(m_index);
    held.service = request.service ? *request.service
                                   : m_settings->serviceMs.sampleTime(
                                       {m_serviceDraws, number(id.job), id.attempt}, request.rank);
    held.hangs = happens(m_settings->hangRate, Purpose::Hang);
    held.stopsOnHangUp = m_settings->cancelOnDisconnect;
    if (happens(m_settings->dropRate, Purpose::Drop))
        held.status = Status::Dropped;
    else if (request.status != Status::None)
        held.status = request.status;
    else
        held.status =
            happens(m_settings->errorRate, Purpose::Error) ? Status::ServerError : Status::Ok;
}

void ServerModel::startWork(Time now, Handle handle)
{
    assert(m_working < m_settings->capacity);
    HeldRequest &request = m_requests[handle];
    request.state = RequestState::Working;
    request.workBegan = now;
    m_peak = std::max(m_peak, ++m_working);
    m_work.push({workClockAt(now) + request.service, m_started++, handle});
    report(now, request.id, RequestState::Working, Status::None, request.service);
}

void ServerModel::finishRequest(Time now, Handle handle)
{
    if (!m_requests.contains(handle))
        return; // Stopped when its client left.
    HeldRequest &request = m_requests[handle];
    if (m_role == ServerRole::Gateway && passOn(now, request))
        return;
    --m_working;
    if (request.hangs && !request.abandoned) {
        request.state = RequestState::Hanging;
        ++m_hanging;
        report(now, request.id, RequestState::Hanging);
    } else {
        report(now, request.id, RequestState::Answered, request.status);
        if (!request.abandoned) {
            Reply &answer = m_answers.emplace_back();
            answer.id = request.id;
            answer.status = request.status;
            answer.service = m_clock ? now - request.workBegan : request.service;
        }
        m_requests.erase(request.id);
    }
    if (!m_queue.empty())
        serveQueue(now);
}

[[gnu::noinline]] bool ServerModel::passOn(Time now, HeldRequest &request)
{
    if (request.status != Status::Ok || request.hangs || request.abandoned)
        return false;
    request.state = RequestState::PassedOn;
    request.stopsOnHangUp = true;
    report(now, request.id, RequestState::PassedOn);
    m_answers.push_back({request.id});
    return true;
}

void ServerModel::endPassedOn(Time now, HeldRequest &request, Status status)
{
    const AttemptId id = request.id;
    m_requests.erase(id);
    --m_working;
    report(now, id, RequestState::Answered, status);
    m_answers.push_back({id, status});
    serveQueue(now);
    planWork(now);
}

void ServerModel::loseClient(Time now, HeldRequest &request)
{
    const AttemptId id = request.id;
    const RequestState state = request.state;
    if (state != RequestState::Hanging && !request.stopsOnHangUp) {
        request.abandoned = true;
        report(now, id, RequestState::Abandoned);
        return;
    }
    m_requests.erase(id);
    m_hanging -= state == RequestState::Hanging ? 1 : 0;
    m_working -= state == RequestState::Working || state == RequestState::PassedOn ? 1 : 0;
    if (state == RequestState::Queued)
        m_queue.noteLeft();
    report(now, id, RequestState::Stopped);
    m_work.skipStale([this](const Work &work) { return m_requests.contains(work.request); });
    serveQueue(now);
    planWork(now);
}

[[gnu::noinline]] void ServerModel::serveQueue(Time now)
{
    while (!m_queue.empty() && m_working < m_settings->capacity) {
        startWork(now, m_queue.next(m_settings->queueOrder));
        m_queue.noteLeft();
    }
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
    m_workEndsAt = m_clock ? followLoad(now) : nextDue(m_work);
    m_wake = earliest(m_workEndsAt, m_queue.nextDeadline());
}

// Sets the pace for the present load, and returns when the first work ends at that pace.
[[gnu::noinline]] Time ServerModel::followLoad(Time now)
{
    constexpr Time kHighestReading = 10 * kMaxRunTime;
    if (workClockAt(now) > kHighestReading) {
        std::vector<Work> all;
        while (!m_work.empty())
            all.push_back(m_work.pop());
        for (const Work &work : all)
            m_work.push({work.at - kHighestReading, work.order, work.request});
        m_clock->setBack(kHighestReading);
    }
    const double pace = m_settings->speed / m_settings->stretch(m_working);
    if (pace != m_clock->pace()) {
        m_clock->setPace(pace);
        m_events.record(now, PaceChanged{pace, m_index});
    }
    return m_work.empty() ? kNever : m_clock->momentOf(nextDue(m_work));
}

} // namespace qs
