#pragma once

#include "event.h"
#include "id_map.h"
#include "messages.h"
#include "ordered_queue.h"
#include "rate_limiter.h"
#include "scenario.h"
#include "server_queue.h"
#include "work_clock.h"

namespace qs {

/// One delay/error server. Like the scheduler it does no I/O and reads no clock.
class ServerModel
{
public:
    /// What it answers is appended to `answers`.
    ServerModel(const Scenario &scenario, std::uint32_t index, std::vector<Reply> &answers,
                EventSink &events);

    void arrive(Time now, const Request &request);
    void loseClient(Time now, AttemptId id);
    void change(Time now, const ServerChange &change);
    /// Ends all work, and all waits in the line, that are due by `now`.
    void finishWork(Time now);
    Time nextWake() const { return m_wake; }

    int working() const { return m_working; }
    int peak() const { return m_peak; }
    int hanging() const { return m_hanging; }
    bool isHanging(AttemptId id) const;

private:
    /// Everything about a request is decided when it arrives, by the settings of that moment.
    struct Visit
    {
        Reply reply;
        Time workBegan{};
        RequestState state = RequestState::Queued;
        bool hangs = false;
        bool stopsOnHangUp = false;
        bool abandoned = false;
    };

    struct Work
    {
        Time at; ///< A reading of the work clock.
        std::uint64_t order;
        std::uint64_t visit;

        auto operator<=>(const Work &) const = default;
    };

    Status refusal(Time now);
    void refuse(Time now, AttemptId id, Status status, bool isHeard = true);
    void shed(Time now);
    void decide(Visit &visit, const Request &request);
    void startWork(Time now, Visit &visit);
    void finishVisit(Time now, std::uint64_t key);
    void serveLine(Time now);
    Time workClockAt(Time now);
    void planWork(Time now);
    void followLoad(Time now);
    void report(Time now, AttemptId id, RequestState state, Status status = Status::None,
                Time work = {});

    ServerSettings m_settings;
    std::uint64_t m_seed;
    std::uint32_t m_index;
    RateLimiter m_rate;
    std::vector<Reply> &m_answers;
    EventSink &m_events;

    IdMap<Visit> m_visits; ///< By attempt.
    ServerQueue m_queue;
    OrderedQueue<Work> m_work;
    /// Only once the settings have had a pace; until then the time of the run serves.
    std::optional<WorkClock> m_clock;
    Time m_workEndsAt = kNever;
    Time m_wake = kNever;
    std::uint64_t m_started = 0;

    int m_working = 0;
    int m_hanging = 0;
    int m_peak = 0;
};

} // namespace qs
