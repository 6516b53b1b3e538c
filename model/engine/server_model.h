#pragma once

#include "event.h"
#include "messages.h"
#include "rate_limiter.h"
#include "scenario.h"
#include "server_queue.h"
#include "work_clock.h"

namespace qs {

enum class ServerRole : std::uint8_t {
    Origin,  ///< It answers every request itself.
    Gateway, ///< What it would answer with 200 goes on to a real server.
};

/// What the servers of a run share. What it refers to outlives them.
struct ServerContext
{
    HeldRequests &requests;
    std::vector<Reply> &answers; ///< What a server answers is appended.
    EventFan &events;
    std::shared_ptr<const ServerSettings> settings; ///< For those that have none of their own.
    ServerRole role;
};

/// One delay/error server. Like the scheduler it does no I/O and reads no clock.
class ServerModel
{
public:
    ServerModel(const Scenario &scenario, std::uint32_t index, const ServerContext &context);

    void arrive(Time now, const Request &request);
    /// The request is one that this server holds.
    void loseClient(Time now, HeldRequest &request);
    /// The real server is done with a request that this one has passed on.
    void endPassedOn(Time now, HeldRequest &request, Status status);
    void change(Time now, const ServerChange &change);
    /// Ends all work, and all waits in the queue, that are due by `now`.
    void finishWork(Time now)
    {
        while (m_wake <= now)
            finishNext(now);
    }
    Time nextWake() const { return m_wake; }

    int working() const { return m_working; }
    int peak() const { return m_peak; }
    int hanging() const { return m_hanging; }
    double pace() const { return m_clock ? m_clock->pace() : 1; }

private:
    struct Work
    {
        Time at; ///< A reading of the work clock.
        std::uint64_t order;
        Handle request;

        bool operator<(const Work &other) const
        {
            return at != other.at ? at < other.at : order < other.order;
        }
    };

    Status refusal(Time now);
    void refuse(Time now, AttemptId id, Status status, bool isHeard = true);
    void shed(Time now);
    void decide(HeldRequest &held, const Request &request) const;
    void startWork(Time now, Handle handle);
    void finishNext(Time now);
    void finishRequest(Time now, Handle handle);
    bool passOn(Time now, HeldRequest &request);
    void serveQueue(Time now);
    Time workClockAt(Time now);
    void planWork(Time now);
    Time followLoad(Time now);
    void report(Time now, AttemptId id, RequestState state, Status status = Status::None,
                Time work = {})
    {
        m_events.record(now, RequestMoved{id.job, shortNumber(id.attempt), state, work, status});
    }

    HeldRequests &m_requests;
    std::vector<Reply> &m_answers;
    EventFan &m_events;
    std::uint64_t m_seed;
    Draw::Stream m_serviceDraws;
    std::uint32_t m_index;
    ServerRole m_role;

    int m_working = 0;
    int m_hanging = 0;
    int m_peak = 0;
    std::uint64_t m_started = 0;
    Time m_workEndsAt = kNever;
    Time m_wake = kNever;
    OrderedQueue<Work> m_work;
    /// Only once the settings have had a pace; until then the time of the run serves.
    std::optional<WorkClock> m_clock;
    std::shared_ptr<const ServerSettings> m_settings;
    ServerQueue m_queue;
    RateLimiter m_rate;
};

} // namespace qs
