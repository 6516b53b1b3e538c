#include "live_run.h"

#include "input_error.h"
#include "logging.h"
#include "scenario_transport.h"
#include "summary_text.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QTimer>

#include <numeric>

namespace qs {

using namespace std::chrono_literals;

namespace {

std::vector<EventSink *> withSink(std::vector<EventSink *> sinks, EventSink &more)
{
    sinks.push_back(&more);
    return sinks;
}

/// Of an upload, which has a group for each file.
std::int64_t mostPartsInFlight(const Scenario &scenario, std::int64_t files)
{
    const PartSettings &parts = scenario.client.parts;
    std::vector<int> ofFiles;
    for (const JobGroup &file : scenario.jobs) {
        const auto layout = PartLayout::of(std::llround(file.sizeBytes.scale()), parts.size());
        ofFiles.push_back(std::min(parts.atOnce, layout.count()));
    }
    std::ranges::sort(ofFiles, std::greater());
    return std::accumulate(ofFiles.begin(), ofFiles.begin() + files, std::int64_t{0});
}

} // namespace

void LiveRun::EndedJobs::record(const Event &event)
{
    if (const auto move = event.get<JobMoved>(); hasEnded(move.phase))
        jobs.push_back(move.job);
}

RunEnd runToEnd(LiveRun &run, const RunBounds &bounds)
{
    QEventLoop loop;
    std::optional<RunEnd> result;
    QObject::connect(&run, &LiveRun::rested, &loop, [&](const RunEnd &end) {
        result = result.value_or(end);
        loop.quit();
    });

    // A signal handler can do no more than set a flag.
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &run, [&] {
        if (bounds.isInterrupted && bounds.isInterrupted())
            run.interrupt();
    });
    poll.start(50ms);
    run.start();
    loop.exec();
    return result.value_or(RunEnd{{}, EndReason::Interrupted});
}

LiveRun::LiveRun(Scenario scenario, std::vector<EventSink *> sinks, RunBounds bounds,
                 const TransportMaker &makeTransport, std::unique_ptr<Timekeeper> time,
                 const CallerMaker &makeCaller)
    : m_scenario(std::move(scenario)), m_bounds(std::move(bounds)),
      m_events(withSink(std::move(sinks), m_ended)), m_time(std::move(time)),
      m_scheduler(m_scenario, m_events, makeCaller), m_uplink(m_scenario, m_scheduler),
      m_transport(makeTransport(m_scenario, *m_time, m_events))
{
    const Transport *transport = m_transport.get();
    connect(transport, &Transport::ready, this, &LiveRun::begin);
    connect(transport, &Transport::progressed, this, &LiveRun::noteProgress);
    connect(transport, &Transport::cutShort, this, [this](AttemptId id, qint64 unsent) {
        m_events.record({m_time->now(), BodyCut{id.job, unsent, m_inFlight.at(id).part}});
    });
    connect(transport, &Transport::foundParts, this,
            [this](JobId job, const std::vector<bool> &stored) {
                m_scheduler.noteStoredParts(m_time->now(), job, stored);
            });
    connect(transport, &Transport::requestSent, this, [this](AttemptId id) {
        m_events.record({m_time->now(), RequestSent{id.job}});
    });
    connect(transport, &Transport::replied, this, &LiveRun::receive);
    connect(transport, &Transport::serverAdvanced, this, &LiveRun::restIfDone);
    connect(m_time.get(), &Timekeeper::rang, this, [this] { advance(m_time->now()); });
    m_scheduler.findBegunPartsWith([transport](JobId job) { return transport->begunPartsOf(job); });
}

void LiveRun::start()
{
    if (m_scenario.jobCount() > kMaxLiveJobs) {
        throw InputError(Tr::tr("%1 jobs are more than a live run's limit of %2. Simulate it.")
                             .arg(formatCount(m_scenario.jobCount()), formatCount(kMaxLiveJobs)));
    }
    const int connections = connectionsNeeded();
    if (connections > m_transport->capacity()) {
        throw InputError(Tr::tr("%1 It needs at least %2, and there is room for %3.")
                             .arg(endReasonText(EndReason::TooManyConnections),
                                  formatCount(connections), formatCount(m_transport->capacity())));
    }
    qCDebug(logLive) << "opening for" << connections << "attempts at once";
    m_transport->open(connections);
}

// A simulation foretells a modelled server. For a real one it is 0 unless the settings tell.
int LiveRun::connectionsNeeded() const
{
    if (m_transport->model() == nullptr) {
        const ClientSettings &client = m_scenario.client;
        if (client.rate.isOn())
            return 0;
        const std::int64_t files = std::min<std::int64_t>(client.limit, m_scenario.jobCount());
        return static_cast<int>(client.parts.isOn() ? mostPartsInFlight(m_scenario, files) : files);
    }
    // Nothing foretells a program, which may keep its limit or not.
    if (m_scenario.program) {
        const std::int64_t each = std::min(m_scenario.client.limit, m_scenario.network.connections);
        return static_cast<int>(std::min<std::int64_t>(
            {each * m_scenario.clients, m_scenario.jobCount(), m_transport->capacity()}));
    }
    RunBounds bounds = m_bounds;
    bounds.maxInFlight = m_transport->capacity();
    const RunEnd forecast = simulate(m_scenario, {}, bounds);
    if (forecast.hitBound() && forecast.reason != EndReason::TooManyConnections)
        throw InputError(endReasonText(forecast.reason));
    return forecast.totals.peakInFlight;
}

void LiveRun::begin()
{
    if (m_state != State::Starting)
        return;
    m_time->setNow(Time());
    m_state = State::Running;
    emit started(m_time->clock());
    advance(Time());
}

std::optional<Time> LiveRun::obey(Action action)
{
    if (m_state == State::Stopped)
        return std::nullopt;
    // Time stands still over a run that is done, or a job added a minute later would leave a gap.
    const Link *model = m_transport->model();
    if (m_state == State::Resting && m_scheduler.isComplete() && m_events.count() == m_eventsAtRest
        && (model == nullptr || model->nextWake() == kNever)) {
        m_time->setNow(m_restedAt);
        emit started(m_time->clock());
    }
    const Time now = m_state == State::Starting ? Time() : m_time->now();
    m_scenario.insert({now, std::move(action)});
    m_scheduler.findNextCommand();
    if (m_state == State::Resting)
        m_state = State::Running;
    // Not at once, so that the caller can pass the command on before any event comes of it.
    if (m_state == State::Running)
        m_time->ringAt(now);
    return now;
}

void LiveRun::advance(Time now)
{
    if (m_state != State::Running)
        return;
    if (now > m_scenario.stop) {
        stop(EndReason::StopTime);
        return;
    }
    runRound(now);
    if (m_scheduler.hasHalted())
        stop(EndReason::Interrupted);
    if (m_events.count() > m_bounds.maxEvents)
        stop(m_scheduler.causeOfTooManyEvents());
    const Time nextPace = m_uplink.nextWake() == kNever ? kNever : m_nextPace;
    m_time->ringAt(
        earliest(m_scheduler.nextWake(), m_uplink.nextWake(), nextPace, m_scenario.stop));
    restIfDone();
}

void LiveRun::runRound(Time now)
{
    pace(now);
    const Outbox &outbox = m_scheduler.advance(now);
    for (const AttemptId id : outbox.aborts)
        abort(now, id);
    for (const JobId job : std::exchange(m_ended.jobs, {}))
        m_transport->closeJob(job);
    if (m_scheduler.inFlight() > m_transport->capacity()) {
        stop(EndReason::TooManyConnections);
        return;
    }
    for (const ServerChange &change : outbox.serverChanges)
        m_transport->changeServer(change);
    for (const Request &request : outbox.sends) {
        const bool paced = request.bodyBytes > 0 && m_scenario.network.uplinkBytesPerSecond;
        if (paced)
            m_uplink.add(now, request.id, request.bodyBytes);
        m_inFlight.emplace(request.id, BodyCount{request.bodyBytes, request.part});
        m_transport->send(request, paced);
    }
    assert(std::ssize(m_inFlight) == m_scheduler.inFlight());
}

void LiveRun::pace(Time now)
{
    while (const auto left = m_uplink.pop(now)) {
        if (left->bytesUnsent > 0)
            drop(now, *left);
        else
            m_transport->allow(left->id, m_inFlight.at(left->id).size);
    }
    if (now < m_nextPace || m_uplink.nextWake() == kNever)
        return;
    m_nextPace = now + 10ms;
    for (const auto &[id, body] : m_inFlight)
        m_transport->allow(id, body.size - m_uplink.remaining(now, id));
}

void LiveRun::abort(Time now, AttemptId id)
{
    const auto attempt = m_inFlight.extract(id);
    if (!attempt)
        return;
    const BodyCount &body = attempt.mapped();
    const std::int64_t unsent = m_scenario.network.uplinkBytesPerSecond
                                    ? m_uplink.remaining(now, id)
                                    : body.size - body.sent;
    if (unsent > 0 && !m_transport->hasReachedServer(id))
        m_events.record({now, BodyCut{id.job, unsent, body.part}});
    m_uplink.remove(now, id);
    m_transport->abort(id);
}

void LiveRun::drop(Time now, const Uplink::Departure &departure)
{
    const AttemptId id = departure.id;
    const PartNumber part = m_inFlight.extract(id).mapped().part;
    m_events.record({now, BodyCut{id.job, departure.bytesUnsent, part}});
    m_transport->abort(id);
    m_scheduler.receive(now, {id, Status::Dropped});
}

void LiveRun::noteProgress(AttemptId id, qint64 sent)
{
    BodyCount &body = m_inFlight.at(id);
    if (sent <= body.sent)
        return;
    body.sent = sent;
    if (sent == body.size)
        m_scheduler.bodySent(m_time->now(), id);
    else
        m_events.record({m_time->now(), BodyProgress{id.job, sent, body.part}});
}

void LiveRun::receive(const Reply &reply)
{
    const Time now = m_time->now();
    qCDebug(logLive) << "job" << number(reply.id.job) << "attempt" << reply.id.attempt
                     << "ended with" << name(reply.status).c_str();
    m_inFlight.erase(reply.id);
    m_uplink.remove(now, reply.id);
    m_scheduler.receive(now, reply);
    advance(now);
}

void LiveRun::restIfDone()
{
    if (m_transport->isTidyingUp())
        return;
    if (const auto reason = std::exchange(m_unreportedStop, std::nullopt))
        rest(*reason, State::Stopped);
    if (m_state != State::Running || m_scheduler.nextWake() <= m_time->now())
        return;
    const auto hangs = [this](const auto &attempt) {
        return m_transport->waitsForever(attempt.first);
    };
    if (m_scheduler.isComplete())
        rest(EndReason::Complete, State::Resting);
    else if (m_scheduler.isIdle() && std::ranges::all_of(m_inFlight, hangs))
        rest(EndReason::Stalled, State::Resting);
}

void LiveRun::stop(EndReason reason)
{
    if (m_state == State::Stopped)
        return;
    if (m_state == State::Starting)
        m_time->setNow(Time());
    const Time now = m_time->now();
    while (!m_inFlight.empty())
        abort(now, m_inFlight.begin()->first);
    m_transport->closeAllJobs();
    m_state = State::Stopped;
    m_unreportedStop = reason;
    restIfDone();
}

void LiveRun::windDown()
{
    interrupt();
    while (m_transport->isTidyingUp())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void LiveRun::rest(EndReason reason, State state)
{
    qCDebug(logLive) << "at rest:" << name(reason);
    m_state = state;
    RunEnd end{m_time->now(), reason};
    if (m_scheduler.hasHalted())
        m_scheduler.explainHalt(end);
    m_restedAt = end.at;
    m_eventsAtRest = m_events.count();
    end.totals = m_scheduler.totals(end.at);
    if (const Link *model = m_transport->model())
        end.totals.serverPeak = model->servers().peak();
    emit rested(end);
}

RunEnd runLive(const Scenario &scenario, std::vector<EventSink *> sinks, const RunBounds &bounds,
               const CallerMaker &makeCaller)
{
    LiveRun run(scenario, std::move(sinks), bounds, ScenarioTransport::maker(),
                std::make_unique<RealTimekeeper>(), makeCaller);
    return runToEnd(run, bounds);
}

} // namespace qs
