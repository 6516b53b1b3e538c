#pragma once

#include "router.h"

namespace qs {

/// The round trip between the callers and the servers, with the router at its far end. Like the
/// scheduler it does no I/O and reads no clock.
class Link
{
public:
    Link(const Scenario &scenario, EventFan &events, ServerRole role = ServerRole::Origin);

    /// The client has sent the whole request.
    void send(Time now, const Request &request) { post(now + m_wayThere, request, false); }
    /// The client has closed the connection. The news travels as a request does.
    void hangUp(Time now, AttemptId id) { post(now + m_wayThere, {id}, true); }
    /// For a gateway, which has no round trip. The caller has the answer, so no reply follows.
    void endPassedOn(Time now, AttemptId id, Status status);
    void changeServer(Time now, const ServerChange &change);

    /// Does all that is due by `now`, and returns the replies that reach the client. The result
    /// holds until the next call.
    const std::vector<Reply> &advance(Time now)
    {
        m_replies.clear();
        if (m_wake <= now)
            doWhatIsDue(now);
        return m_replies;
    }
    Time nextWake() const { return m_wake; }

    const Router &servers() const { return m_router; }
    /// Whether the client has `count` requests out that will never be answered.
    bool hangsOn(int count) const
    {
        return m_router.hanging() == count && (count == 0 || m_inbound.empty());
    }

private:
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

    template <typename Message>
    static bool hasArrived(const Fifo<Message> &way, Time now)
    {
        return !way.empty() && way.front().at <= now;
    }

    void post(Time at, const Request &request, bool isHangUp)
    {
        Inbound &inbound = m_inbound.append();
        inbound.at = at;
        inbound.request = request;
        inbound.isHangUp = isHangUp;
        m_wake = earliest(m_wake, at);
    }
    void doWhatIsDue(Time now);
    void passOnInbound(Time now);
    void delayReplies(Time now);
    void planWake();

    Time m_wayThere;
    Time m_wayBack;
    Fifo<Inbound> m_inbound;
    Fifo<Outbound> m_outbound;
    std::vector<Reply> m_replies;
    Time m_wake = kNever;
    Router m_router;
};

} // namespace qs
