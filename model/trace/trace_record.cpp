#include "event_owner.h"
#include "job_state.h"
#include "strategies.h"
#include "trace.h"

// How a trace builds its indexes as the events come.

namespace qs {
namespace {

bool isResting(Place place)
{
    return place == Place::Delay || place == Place::Backoff;
}

Place placeOfRequest(RequestState state)
{
    switch (state) {
    case RequestState::Queued:
        return Place::ServerQueue;
    case RequestState::Working:
        return Place::Work;
    case RequestState::Hanging:
        return Place::Hang;
    default:
        return Place::Nowhere;
    }
}

Gauge gaugeOf(Place place)
{
    switch (place) {
    case Place::Delay:
        return Gauge::Delayed;
    case Place::Slots:
        return Gauge::InSlot;
    case Place::Backoff:
        return Gauge::BackingOff;
    case Place::Bystanders:
        return Gauge::Bystanders;
    case Place::Work:
        return Gauge::Working;
    case Place::ServerQueue:
        return Gauge::ServerQueued;
    case Place::Hang:
        return Gauge::Hanging;
    default:
        return Gauge::Queued;
    }
}

/// For enums that list the same things in the same order.
template <typename State>
Gauge gaugeAfter(Gauge first, State firstState, State state)
{
    return static_cast<Gauge>(static_cast<int>(first) + static_cast<int>(state)
                              - static_cast<int>(firstState));
}

} // namespace

Place placeOfJob(Phase phase, bool bystander)
{
    if (needsSlot(phase))
        return bystander ? Place::Bystanders : Place::Slots;
    switch (phase) {
    case Phase::Pending:
        return Place::Nowhere;
    case Phase::Delayed:
        return Place::Delay;
    case Phase::Queued:
        return Place::Queue;
    case Phase::BackingOff:
        return Place::Backoff;
    default:
        return Place::Done;
    }
}

void Trace::record(const Event &event)
{
    assert(event.at >= lastTime());
    m_events.push_back(event);
    m_part = isFleet() ? partOf(event) : nullptr;
    if (event.isAboutJob()) {
        const bool isOfPart = m_scenario->client.parts.isOn() && logAboutParts(event);
        m_previous.push_back(
            isOfPart ? kNoPosition
                     : std::exchange(m_jobs[indexOf(event.job())].lastEvent, current()));
    } else {
        m_previous.push_back(kNoPosition);
        m_whole.m_logs[event.packed().kind].push_back(current());
        if (m_part != nullptr)
            m_part->m_logs[event.packed().kind].push_back(current());
    }

    event.visit(
        [&](const JobsAdded &added) {
            m_jobs.resize(added.jobsInAll);
            m_staysInClients.resize(isFleet() ? added.jobsInAll : 0);
            add(Gauge::Jobs, static_cast<int>(added.jobsInAll) - series(Gauge::Jobs).latest());
        },
        [&](const LimitSet &set) { setLimit(set.limit); },
        [&](const JobMoved &move) { moveJob(move); },
        [&](const AttemptEnded &end) {
            if (isFailure(end.status))
                add(Gauge::FailedAttempts, 1);
            if (m_jobs[indexOf(end.job)].phase != Phase::InParts)
                countAttempt(end.job, -1);
        },
        [&](const HedgeStarted &hedge) { countAttempt(hedge.job, 1); },
        [&](const Routed &routed) { m_atServers[routed.key()].server = routed.server; },
        [&](const RequestMoved &move) { moveRequest(move); },
        [&](const PaceChanged &change) { ownPart().m_work.setRate(event.at, change.pace); },
        [&](const ObjectMoved &move) { moveObject(move); });
    if (m_scenario->program)
        m_program.record(current(), event);
    m_part = nullptr;
}

TracePart *Trace::partOf(const Event &event)
{
    if (const auto move = event.as<RequestMoved>())
        return &m_servers[m_atServers[move->key()].server];
    if (const auto index = serverOf(event))
        return &m_servers[*index];
    const auto index = qs::clientOf(event, m_roster);
    return index ? &m_clients[*index] : nullptr;
}

void Trace::setLimit(int limit)
{
    constexpr auto kLimit = static_cast<std::size_t>(Gauge::Limit);
    Series &own = ownPart().m_series[kLimit];
    m_limitInAll += std::int64_t{limit} - own.latest();
    own.set(current(), lastTime(), limit);
    m_whole.m_series[kLimit].set(
        current(), lastTime(), static_cast<int>(std::min<std::int64_t>(m_limitInAll, kUnlimited)));
}

// The job's phase accounts for one attempt in flight, whichever that is.
void Trace::countAttempt(JobId job, int delta)
{
    JobCursor &cursor = m_jobs[indexOf(job)];
    if (cursor.inFlight > (delta > 0 ? 0 : 1))
        countHedge(job, delta);
    cursor.inFlight += delta;
    if (delta > 0)
        addTraffic(Gauge::Attempts, 1);
}

void Trace::countHedge(JobId job, int delta)
{
    add(Gauge::InFlight, delta);
    add(Gauge::Hedges, delta);
    if (m_scenario->network.connections != kUnlimited)
        m_hosts[m_roster.groupOf(job).host].add(current(), lastTime(), delta);
}

void Trace::add(Gauge gauge, int delta)
{
    m_whole.m_series[static_cast<std::size_t>(gauge)].add(current(), lastTime(), delta);
    if (m_part != nullptr)
        m_part->m_series[static_cast<std::size_t>(gauge)].add(current(), lastTime(), delta);
}

void Trace::addTraffic(Gauge gauge, int delta)
{
    if (m_usedFeatures.traffic && delta != 0)
        add(gauge, delta);
}

Stays &Trace::staysOf(Place place, int priority)
{
    return place == Place::Queue ? ownPart().m_queues[priority]
                                 : m_stays[static_cast<std::size_t>(place)];
}

void Trace::moveJob(const JobMoved &move)
{
    JobCursor &job = m_jobs[indexOf(move.job)];
    const JobGroup &group = m_roster.groupOf(move.job);
    const Place from = placeOfJob(job.phase, group.bypass);
    const Place to = placeOfJob(move.phase, group.bypass);
    m_overview.moveJob(lastTime(), move, job.phase);
    countJob(group, job.phase, -1);
    job.phase = move.phase;
    countJob(group, job.phase, 1);
    if (move.startsAttempt()) {
        countAttempt(move.job, 1);
        addTraffic(Gauge::FirstAttempts, move.attempt == 1 ? 1 : 0);
    }
    if (from == to)
        return;
    if (m_part != nullptr)
        moveWithinClient(move.job, from, to);

    const bool isPool = strategyOf(m_scenario->client).lendsObjects;
    if (from != Place::Nowhere)
        staysOf(from, group.priority).close(job.stay, current());
    if (from == Place::Slots) {
        const std::uint32_t seat = stays(from)[job.stay].seat;
        if (move.leakedSlot) {
            staysOf(from).open(current(), seat);
            add(Gauge::Leaked, 1);
        } else {
            m_overview.freeSlot(seat, lastTime());
            if (!isPool)
                seatsOf(from).free(seat);
        }
    } else if (isResting(from) || from == Place::Bystanders) {
        seatsOf(from).free(stays(from)[job.stay].seat);
    }
    if (isResting(from) && to == Place::Queue)
        m_requeues.push_back(current());
    if (to == Place::Slots) {
        const std::uint32_t seat = isPool ? m_lentSeat : seatsOf(to).take();
        job.stay = staysOf(to).open(current(), seat);
        m_overview.takeSlot(seat, lastTime(), move.job);
    } else if (to != Place::Nowhere) {
        const bool hasSeat = isResting(to) || to == Place::Bystanders;
        job.stay = staysOf(to, group.priority).open(current(), hasSeat ? seatsOf(to).take() : 0);
    }
}

void Trace::moveWithinClient(JobId job, Place from, Place to)
{
    const auto holdsSeat = [](Place place) {
        return place == Place::Slots || place == Place::Bystanders;
    };
    std::uint32_t &stay = m_staysInClients[indexOf(job)];
    if (holdsSeat(from)) {
        m_part->m_inSlots.close(stay, current());
        m_part->m_slotSeats.free(m_part->m_inSlots[stay].seat);
    } else if (isResting(from)) {
        m_part->m_resting.close(stay, current());
        m_part->m_restingSeats.free(m_part->m_resting[stay].seat);
    }
    if (holdsSeat(to))
        stay = m_part->m_inSlots.open(current(), m_part->m_slotSeats.take());
    else if (isResting(to))
        stay = m_part->m_resting.open(current(), m_part->m_restingSeats.take());
}

void Trace::countJob(const JobGroup &group, Phase phase, int delta)
{
    if (hasEnded(phase))
        add(gaugeAfter(Gauge::Ok, Phase::Ok, phase), delta);
    if (!isOpen(phase))
        return;

    add(gaugeOf(placeOfJob(phase, group.bypass)), delta);
    if (!group.bypass)
        add(Gauge::Open, delta);
    countConnection(group, phase, delta);
}

// Of a job or of a part.
void Trace::countConnection(const JobGroup &group, Phase phase, int delta)
{
    if (phase == Phase::AwaitingConnection)
        add(Gauge::AwaitingConnection, delta);
    if (hasConnection(phase)) {
        add(Gauge::InFlight, delta);
        if (m_scenario->network.connections != kUnlimited)
            m_hosts[group.host].add(current(), lastTime(), delta);
    }
    if (const auto &speed = m_scenario->network.uplinkBytesPerSecond;
        phase == Phase::Sending && speed) {
        const int senders = ownPart().m_senders += delta;
        ownPart().m_uplinkShare.setRate(lastTime(), senders > 0 ? *speed / 1e3 / senders : 0);
    }
}

bool Trace::logAboutParts(const Event &event)
{
    if (const auto plan = event.as<PartsPlanned>()) {
        m_openPartLogs[plan->job] = m_partLogs.size();
        m_partLogs.emplace_back(
            current(),
            PartLog(PartStates(*plan, jobState(*this, plan->job, event.at, current()).attempt)));
        return false;
    }
    const auto open = m_openPartLogs.find(event.job());
    if (open == m_openPartLogs.end() || event.is<Routed, RetryRefused>())
        return false;
    PartLog &log = m_partLogs[open->second].second;
    if (const auto move = event.as<PartMoved>())
        countPart(*move, log.latest().find(move->part));
    log.record(current(), event);
    const auto move = event.as<JobMoved>();
    if (move && hasEnded(move->phase))
        m_openPartLogs.erase(open);
    return !move;
}

void Trace::countPart(const PartMoved &move, const PartState *before)
{
    const JobGroup &group = m_roster.groupOf(move.job);
    if (before != nullptr)
        countConnection(group, before->phase, -1);
    countConnection(group, move.phase, 1);
    if (move.startsAttempt()) {
        addTraffic(Gauge::Attempts, 1);
        addTraffic(Gauge::FirstAttempts, before == nullptr || before->tries == 0 ? 1 : 0);
    }
}

void Trace::moveRequest(const RequestMoved &move)
{
    m_hasServerEvents = true;
    if (move.state == RequestState::PassedOn)
        return; // It stays where it was.
    const std::uint64_t key = move.key();
    RequestAtServer &request = m_atServers[key];
    const auto countLoad = [&](int delta) {
        addTraffic(Gauge::Load,
                   request.place == Place::Work || request.place == Place::ServerQueue ? delta : 0);
        if (request.place == Place::Work && request.abandoned)
            add(Gauge::AbandonedWork, delta);
    };
    countLoad(-1);
    if (move.state == RequestState::Abandoned) {
        add(Gauge::Abandoned, std::exchange(request.abandoned, true) ? 0 : 1);
        countLoad(1);
        return;
    }
    addTraffic(Gauge::Requests, request.place == Place::Nowhere ? 1 : 0);
    if (isFleet() && request.place == Place::Nowhere)
        m_requests.push_back(current());

    if (request.place != Place::Nowhere) {
        staysOf(request.place).close(request.stay, current());
        add(gaugeOf(request.place), -1);
        if (request.place != Place::ServerQueue)
            seatsOf(request.place).free(stays(request.place)[request.stay].seat);
    }
    request.place = placeOfRequest(move.state);
    countLoad(1);
    if (request.place == Place::Nowhere) {
        add(Gauge::Abandoned, request.abandoned ? -1 : 0);
        m_atServers.erase(key);
        return;
    }
    request.stay =
        staysOf(request.place)
            .open(current(),
                  request.place == Place::ServerQueue ? 0 : seatsOf(request.place).take());
    add(gaugeOf(request.place), 1);
}

void Trace::moveObject(const ObjectMoved &move)
{
    const auto gauge = [](ObjectState state) {
        return gaugeAfter(Gauge::Creating, ObjectState::Creating, state);
    };
    Stays &objects = staysOf(Place::Pool);
    std::uint32_t seat = 0;
    if (const auto known = m_objectStays.extract(move.object)) {
        const Stay stay = objects[known.mapped()];
        objects.close(known.mapped(), current());
        add(gauge(m_events[stay.from].get<ObjectMoved>().state), -1);
        seat = stay.seat;
    } else {
        seat = seatsOf(Place::Pool).take();
    }

    if (move.state == ObjectState::Gone) {
        seatsOf(Place::Pool).free(seat);
        return;
    }
    if (move.state == ObjectState::Borrowed)
        m_lentSeat = seat;
    m_objectStays.emplace(move.object, objects.open(current(), seat));
    add(gauge(move.state), 1);
}

} // namespace qs
