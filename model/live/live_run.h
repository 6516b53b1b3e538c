#pragma once

#include "delay_server.h"
#include "http_client.h"
#include "scheduler.h"
#include "simulate.h"
#include "uplink.h"

namespace qs {

/// Drives the scheduler and the server model over real sockets, in real time, on the thread that
/// it is made on.
class LiveRun final : public QObject
{
    Q_OBJECT

public:
    /// With an `upload`, the scenario is its `uploadScenario`, and the bodies are its files.
    LiveRun(Scenario scenario, std::vector<EventSink *> sinks, RunBounds bounds = {},
            std::shared_ptr<const Upload> upload = {});

    /// Starts the server and opens the connections. Time 0 is when both are ready.
    /// Throws an `InputError` if the scenario cannot run live.
    void start();
    /// Runs `command` now, and returns the time that this was.
    Time obey(Command command);
    void interrupt() { stop(EndReason::Interrupted); }

    bool isRunning() const { return m_state == State::Running || m_state == State::Resting; }

signals:
    /// Also when the clock has been set back to where the run came to rest.
    void started(qs::RunClock clock);
    /// Nothing is left to do. After `Complete` or `Stalled`, a command can revive the run.
    void rested(const qs::RunEnd &end);

private:
    enum class State : std::uint8_t { Starting, Running, Resting, Stopped };

    void checkRoomFor(int connections) const;
    void begin();
    void advance(Time now);
    void runRound(Time now);
    void pace(Time now);
    void abort(Time now, AttemptId id);
    void noteProgress(AttemptId id, qint64 sent, qint64 total);
    void receive(const Reply &reply);
    void restIfDone();
    void stop(EndReason reason);
    void rest(EndReason reason, State state);

    Scenario m_scenario;
    RunBounds m_bounds;
    EventFan m_events;
    RunClock m_clock;
    Scheduler m_scheduler;
    Uplink m_uplink;
    DelayServer m_server;
    HttpClient m_client;
    Alarm m_alarm;
    State m_state = State::Starting;
    Time m_nextPace{};
    Time m_restedAt{};
    std::int64_t m_eventsAtRest = 0;
};

/// Runs the scenario to its end on this thread.
RunEnd runLive(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds = {});
RunEnd runUpload(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds,
                 std::shared_ptr<const Upload> upload);

} // namespace qs
