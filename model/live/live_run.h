#pragma once

#include "scheduler.h"
#include "simulate.h"
#include "transport.h"
#include "uplinks.h"

#include <map>

namespace qs {

/// Drives the scheduler in real time, over a transport, on the thread that it is made on.
class LiveRun final : public QObject
{
    Q_OBJECT

public:
    LiveRun(Scenario scenario, std::vector<EventSink *> sinks, RunBounds bounds,
            const TransportMaker &makeTransport,
            std::unique_ptr<Timekeeper> time = std::make_unique<RealTimekeeper>(),
            const CallerMaker &makeCaller = {});

    /// Opens the transport. Time 0 is when that is ready.
    /// Throws an `InputError` if the scenario cannot run live.
    void start();
    /// Does `action` now, or at time 0 if that is still to come. Returns the time that this was;
    /// unset if the run has stopped for good.
    std::optional<Time> obey(Action action);
    void interrupt() { stop(EndReason::Interrupted); }
    /// For a thread whose event loop has ended: interrupts, and waits while the transport tidies
    /// up.
    void windDown();

signals:
    /// Also when the clock has been set back to where the run came to rest.
    void started(qs::RunClock clock);
    /// Nothing is left to do. After `Complete` or `Stalled`, a command can revive the run.
    void rested(const qs::RunEnd &end);

private:
    enum class State : std::uint8_t { Starting, Running, Resting, Stopped };

    struct BodyCount
    {
        std::int64_t size = 0;
        PartNumber part = 0;
        std::int64_t sent = 0;
    };

    struct EndedJobs final : EventSink
    {
        void record(const Event &event) override;
        bool wants(std::size_t kind) const override { return kind == kKindNumber<JobMoved>; }

        std::vector<JobId> jobs;
    };

    int connectionsNeeded() const;
    void begin();
    void advance(Time now);
    void runRound(Time now);
    void pace(Time now);
    void abort(Time now, AttemptId id);
    void drop(Time now, const Uplink::Departure &departure);
    void noteProgress(AttemptId id, qint64 sent);
    void receive(const Reply &reply);
    void restIfDone();
    void stop(EndReason reason);
    void rest(EndReason reason, State state);

    Scenario m_scenario;
    RunBounds m_bounds;
    EndedJobs m_ended; ///< Since the last round.
    EventFan m_events;
    std::unique_ptr<Timekeeper> m_time;
    Scheduler m_scheduler;
    Uplinks m_uplink;
    std::unique_ptr<Transport> m_transport;
    std::map<AttemptId, BodyCount> m_inFlight;
    State m_state = State::Starting;
    std::optional<EndReason> m_unreportedStop; ///< While the transport tidies up.
    Time m_nextPace{};
    Time m_restedAt{};
    std::int64_t m_eventsAtRest = 0;
};

/// Starts `run`, and waits in an event loop of its own until the run comes to rest.
RunEnd runToEnd(LiveRun &run, const RunBounds &bounds);
/// Runs the scenario to its end on this thread, against the embedded server.
RunEnd runLive(const Scenario &scenario, std::vector<EventSink *> sinks,
               const RunBounds &bounds = {}, const CallerMaker &makeCaller = {});

} // namespace qs
