#pragma once

#include "balancer.h"
#include "server_model.h"

#include <memory>

namespace qs {

/// Stands before the servers, and passes each message to the one that it is for.
class Router
{
public:
    /// Whatever a server answers is appended to `answers`.
    Router(const Scenario &scenario, std::vector<Reply> &answers, EventFan &events,
           ServerRole role);

    // Most runs have one server, and need none of the bookkeeping.
    void route(Time now, const Request &request)
    {
        m_balancer ? routeAmongMany(now, request) : m_first.arrive(now, request);
    }
    void finishWork(Time now) { m_balancer ? finishWorkOfMany(now) : m_first.finishWork(now); }
    Time nextWake() const { return m_balancer ? m_wakes.least() : m_first.nextWake(); }
    void loseClient(Time now, AttemptId id);
    void endPassedOn(Time now, AttemptId id, Status status);
    void change(Time now, const ServerChange &change);

    // Over all servers.
    int working() const { return m_balancer ? m_working : m_first.working(); }
    int peak() const { return m_balancer ? m_peak : m_first.peak(); }
    int hanging() const { return m_balancer ? m_hanging : m_first.hanging(); }
    bool isHanging(AttemptId id) const;
    /// Of the server that holds this request.
    double paceOf(AttemptId id) const;

private:
    void routeAmongMany(Time now, const Request &request);
    void finishWorkOfMany(Time now);
    /// Calls `act` with one of many servers, and takes note of what comes of it.
    template <typename Act>
    void use(Time now, std::uint32_t index, Act act);

    HeldRequests m_requests;
    ServerContext m_shared;
    ServerModel m_first;
    std::vector<ServerModel> m_others;
    std::unique_ptr<Balancer> m_balancer; ///< Null for one server.
    MinTree<Time> m_wakes;
    int m_working = 0;
    int m_peak = 0;
    int m_hanging = 0;
};

} // namespace qs
