#include "live_run.h"

#include "input_error.h"
#include "summary_text.h"

#include <QEventLoop>
#include <QTimer>

namespace qs {

using namespace std::chrono_literals;

LiveRun::LiveRun(Scenario scenario, std::vector<EventSink *> sinks, RunBounds bounds,
                 std::shared_ptr<const Upload> upload)
    : m_scenario(std::move(scenario)), m_bounds(bounds), m_events(std::move(sinks)),
      m_scheduler(m_scenario, m_events),
      m_uplink(m_scenario.network.uplinkBytesPerSecond.value_or(1)),
      m_server(m_scenario, m_clock, m_events,
               [this](const HttpRequest &request) {
                   return m_client.claim(request.headers.value(HttpClient::kAttemptHeader));
               }),
      m_client(std::move(upload)), m_alarm(m_clock)
{
    connect(&m_client, &HttpClient::ready, this, &LiveRun::begin);
    connect(&m_client, &HttpClient::progressed, this, &LiveRun::noteProgress);
    connect(&m_client, &HttpClient::cutShort, this, [this](AttemptId id, qint64 unsent) {
        m_events.record(Event::about(id.job, EventKind::BodyCut, m_clock.now(), unsent));
    });
    connect(&m_client, &HttpClient::replied, this, &LiveRun::receive);
    connect(&m_server, &DelayServer::advanced, this, &LiveRun::restIfDone);
    connect(&m_alarm, &Alarm::rang, this, [this] { advance(m_clock.now()); });
}

void LiveRun::start()
{
    if (m_scenario.jobCount() > kMaxLiveJobs) {
        throw InputError(Tr::tr("%1 jobs are more than a live run's limit of %2. Simulate it.")
                             .arg(formatCount(m_scenario.jobCount()), formatCount(kMaxLiveJobs)));
    }
    if (!m_client.usesEmbeddedServer()) {
        // Nothing foretells a real server, and it gets no request but the uploads.
        if (!m_scenario.client.rate.isOn())
            checkRoomFor(
                std::min(m_scenario.client.limit, static_cast<int>(m_scenario.jobCount())));
        QTimer::singleShot(0, this, &LiveRun::begin);
        return;
    }
    // The simulation says how many connections to open, and whether they will fit.
    const RunEnd forecast = simulate(m_scenario, {}, m_bounds);
    if (forecast.hitBound())
        throw InputError(endReasonText(forecast.reason));
    checkRoomFor(forecast.totals.peakInFlight);

    HttpServer &http = m_server.http();
    http.beTerse();
    if (!http.listen(QHostAddress::LocalHost, 0))
        throw InputError(Tr::tr("The embedded server cannot start: %1").arg(http.errorString()));
    m_client.connectTo(QUrl(QStringLiteral("http://127.0.0.1:%1/").arg(http.port())),
                       forecast.totals.peakInFlight);
}

void LiveRun::checkRoomFor(int connections) const
{
    if (connections > m_client.capacity()) {
        throw InputError(Tr::tr("%1 It needs %2, and there is room for %3.")
                             .arg(endReasonText(EndReason::TooManyConnections),
                                  formatCount(connections), formatCount(m_client.capacity())));
    }
}

void LiveRun::begin()
{
    if (m_state != State::Starting)
        return;
    m_clock = RunClock();
    m_state = State::Running;
    emit started(m_clock);
    advance(Time());
}

Time LiveRun::obey(Command command)
{
    // Time stands still over a run that is done, or a job added a minute later would leave a gap.
    if (m_state == State::Resting && m_scheduler.isComplete() && m_events.count() == m_eventsAtRest
        && m_server.model().nextWake() == kNever) {
        m_clock.zero += m_clock.now() - m_restedAt;
        emit started(m_clock);
    }
    const Time now = command.at = m_state == State::Starting ? Time() : m_clock.now();
    m_scenario.insert(std::move(command));
    m_scheduler.commandsChanged();
    if (m_state == State::Resting)
        m_state = State::Running;
    // Not at once, so that the caller can pass the command on before any event comes of it.
    if (m_state == State::Running)
        m_alarm.set(now);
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
    if (m_events.count() > m_bounds.maxEvents)
        stop(EndReason::TooManyEvents);

    const Time nextPace = m_uplink.nextWake() == kNever ? kNever : m_nextPace;
    m_alarm.set(std::min({m_scheduler.nextWake(), m_uplink.nextWake(), nextPace, m_scenario.stop}));
    restIfDone();
}

void LiveRun::runRound(Time now)
{
    pace(now);
    const Actions &actions = m_scheduler.advance(now);
    for (const AttemptId id : actions.aborts)
        abort(now, id);
    if (m_scheduler.inFlight() > m_client.capacity()) {
        stop(EndReason::TooManyConnections);
        return;
    }
    for (const ServerChange &change : actions.serverChanges)
        m_server.change(change);
    for (const Request &request : actions.sends) {
        const bool paced = request.bodyBytes > 0 && m_scenario.network.uplinkBytesPerSecond;
        if (paced)
            m_uplink.add(now, request.id, request.bodyBytes);
        m_client.send(request, paced);
    }
}

void LiveRun::pace(Time now)
{
    while (const auto id = m_uplink.popSent(now))
        m_client.allow(*id, m_client.transfers().at(id->key()).request.bodyBytes);
    if (now < m_nextPace || m_uplink.nextWake() == kNever)
        return;
    m_nextPace = now + 10ms;
    for (const auto &[key, transfer] : m_client.transfers()) {
        const Request &request = transfer.request;
        m_client.allow(request.id, request.bodyBytes - m_uplink.remaining(now, request.id));
    }
}

void LiveRun::abort(Time now, AttemptId id)
{
    const auto found = m_client.transfers().find(id.key());
    if (found == m_client.transfers().end())
        return;
    const HttpClient::Transfer &transfer = found->second;
    const qint64 unsent = m_scenario.network.uplinkBytesPerSecond
                              ? m_uplink.remaining(now, id)
                              : transfer.request.bodyBytes - transfer.bytesSent;
    if (unsent > 0 && !transfer.claimed)
        m_events.record(Event::about(id.job, EventKind::BodyCut, now, unsent));
    m_uplink.remove(now, id);
    m_client.abort(id);
}

void LiveRun::noteProgress(AttemptId id, qint64 sent, qint64 total)
{
    if (sent == total)
        m_scheduler.bodySent(m_clock.now(), id);
    else if (!m_scenario.network.uplinkBytesPerSecond || m_client.sendsFiles())
        m_events.record(Event::about(id.job, EventKind::BodyProgress, m_clock.now(), sent));
}

void LiveRun::receive(const Reply &reply)
{
    const Time now = m_clock.now();
    m_uplink.remove(now, reply.id);
    m_scheduler.receive(now, reply);
    advance(now);
}

void LiveRun::restIfDone()
{
    if (m_state != State::Running || m_scheduler.nextWake() <= m_clock.now())
        return;
    const auto hangs = [this](const auto &entry) {
        // A file that hangs is given up in the end.
        return !m_client.sendsFiles() && m_server.model().isHanging(entry.second.request.id);
    };
    if (m_scheduler.isComplete())
        rest(EndReason::Complete, State::Resting);
    else if (m_scheduler.isIdle() && std::ranges::all_of(m_client.transfers(), hangs))
        rest(EndReason::Stalled, State::Resting);
}

void LiveRun::stop(EndReason reason)
{
    if (m_state == State::Stopped)
        return;
    if (m_state == State::Starting)
        m_clock = RunClock();
    const Time now = m_clock.now();
    while (!m_client.transfers().empty())
        abort(now, m_client.transfers().begin()->second.request.id);
    rest(reason, State::Stopped);
}

void LiveRun::rest(EndReason reason, State state)
{
    m_state = state;
    RunEnd end{m_clock.now(), reason};
    m_restedAt = end.at;
    m_eventsAtRest = m_events.count();
    end.totals = m_scheduler.totals(end.at);
    end.totals.serverPeak = m_server.model().peak();
    emit rested(end);
}

RunEnd runLive(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds)
{
    return runUpload(scenario, std::move(sinks), bounds, {});
}

RunEnd runUpload(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds,
                 std::shared_ptr<const Upload> upload)
{
    LiveRun run(scenario, std::move(sinks), bounds, std::move(upload));
    QEventLoop loop;
    std::optional<RunEnd> result;
    QObject::connect(&run, &LiveRun::rested, &loop, [&](const RunEnd &end) {
        result = result.value_or(end);
        loop.quit();
    });

    // A signal handler can do no more than set a flag.
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &run, [&] {
        if (bounds.interrupt != nullptr && *bounds.interrupt)
            run.interrupt();
    });
    poll.start(50ms);

    run.start();
    loop.exec();
    return result.value_or(RunEnd{{}, EndReason::Interrupted});
}

} // namespace qs
