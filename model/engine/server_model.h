#pragma once

#include "event.h"
#include "id_map.h"
#include "messages.h"
#include "ordered_queue.h"
#include "rate_limiter.h"
#include "times_ahead.h"

namespace qs {

/// The delay/error server, and the round trip to it. Like the scheduler it does no I/O and reads
/// no clock.
class ServerModel
{
public:
    ServerModel(const Scenario &scenario, EventSink &events);

    /// The client has sent the whole request.
    void send(Time now, const Request &request);
    /// The client has closed the connection. The news travels as a request does.
    void hangUp(Time now, AttemptId id);
    void change(Time now, const ServerChange &change);

    /// Does all that is due by `now`, and returns the replies that reach the client. The result
    /// holds until the next call.
    const std::vector<Reply> &advance(Time now);
    Time nextWake() const
    {
        return earliest(nextDue(m_work), nextOn(m_inbound), nextOn(m_outbound));
    }

    int working() const { return m_working; }
    int peak() const { return m_peak; }
    /// Whether the client has `count` requests here that will never be answered.
    bool hangsOn(int count) const
    {
        return m_hanging == count && (count == 0 || m_inbound.empty());
    }
    bool isHanging(AttemptId id) const;

private:
    /// Everything about a request is decided when it arrives, by the settings of that moment.
    struct Visit
    {
        Reply reply;
        RequestState state = RequestState::InLine;
        bool hangs = false;
        bool stopsOnHangUp = false;
        bool abandoned = false;
    };

    struct Inbound
    {
        Time at;
        Request request;
        bool isHangUp = false;
    };

    struct Outbound
    {
        Time at;
        Reply reply;
    };

    struct Work
    {
        Time at;
        std::uint64_t order;
        std::uint64_t visit;

        auto operator<=>(const Work &) const = default;
    };

    template <typename Message>
    static Time nextOn(const Fifo<Message> &way)
    {
        return way.empty() ? kNever : way.front().at;
    }

    void arrive(Time now, const Request &request);
    Status refusal(Time now);
    void decide(Visit &visit, const Request &request);
    void sendBack(Time now, const Reply &reply);
    void startWork(Time now, Visit &visit);
    void finishWork(Time now, std::uint64_t key);
    void loseClient(Time now, AttemptId id);
    void serveLine(Time now);
    void report(Time now, AttemptId id, RequestState state, std::int64_t value = 0);

    std::uint64_t m_seed;
    Time m_wayThere;
    Time m_wayBack;
    ServerSettings m_settings;
    RateLimiter m_rate;
    TimesAhead m_serviceTimes;
    EventSink &m_events;

    Fifo<Inbound> m_inbound;
    Fifo<Outbound> m_outbound;
    std::vector<Reply> m_replies;
    IdMap<Visit> m_visits; ///< By attempt.
    Fifo<std::uint64_t> m_line;
    OrderedQueue<Work> m_work;
    std::uint64_t m_started = 0;
    int m_inLine = 0;
    int m_working = 0;
    int m_hanging = 0;
    int m_peak = 0;
};

} // namespace qs
