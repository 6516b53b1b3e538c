#include "simulate.h"

#include "link.h"
#include "scheduler.h"
#include "uplinks.h"

#include <map>

namespace qs {
namespace {

class Simulation
{
public:
    [[gnu::noinline]] Simulation(const Scenario &scenario, std::vector<EventSink *> sinks,
                                 const CallerMaker &makeCaller)
        : m_scenario(scenario), m_events(std::move(sinks)),
          m_scheduler(scenario, m_events, makeCaller,
                      [this] { return earliest(m_link.nextWake(), m_uplink.nextWake()); }),
          m_link(scenario, m_events), m_uplink(scenario, m_scheduler)
    {}

    RunEnd run(const RunBounds &bounds)
    {
        RunEnd end;
        end.reason = runRounds(bounds);
        end.at = m_now;
        if (m_scheduler.hasHalted())
            m_scheduler.explainHalt(end);
        while (!m_sending.empty())
            cutBody(m_sending.begin()->second.id);
        end.totals = m_scheduler.totals(m_now);
        end.totals.serverPeak = m_link.servers().peak();
        return end;
    }

private:
    EndReason runRounds(const RunBounds &bounds)
    {
        constexpr int kRoundsBetweenAsking = 64;
        const Time lastMoment = std::min(m_scenario.stop, kMaxRunTime);
        for (std::uint64_t round = 0;; ++round) {
            runRound();
            if (m_scheduler.hasHalted())
                return EndReason::Interrupted;
            const Time next = earliest(m_clientWake, m_link.nextWake(), m_uplink.nextWake());
            if (next > m_now && m_scheduler.isComplete())
                return EndReason::Complete;
            if (next > m_now && m_scheduler.isIdle() && m_link.hangsOn(m_scheduler.inFlight()))
                return EndReason::Stalled;
            if (m_scheduler.inFlight() > bounds.maxInFlight)
                return EndReason::TooManyConnections;
            if (m_events.count() > bounds.maxEvents)
                return m_scheduler.causeOfTooManyEvents();
            if (round % kRoundsBetweenAsking == 0 && bounds.isInterrupted && bounds.isInterrupted())
                return EndReason::Interrupted;
            if (next > lastMoment)
                break;
            m_now = next;
        }
        if (m_scenario.stop > kMaxRunTime)
            return EndReason::TooLong;
        m_now = m_scenario.stop;
        return EndReason::StopTime;
    }

    void runRound()
    {
        if (m_uplink.nextWake() <= m_now)
            deliverSentBodies();
        const std::vector<Reply> &replies = m_link.advance(m_now);
        // As in a live run, the client wakes only for a reply or a timer of its own.
        if (replies.empty() && m_clientWake > m_now)
            return;
        for (const Reply &reply : replies)
            m_scheduler.receive(m_now, reply);

        const Outbox &outbox = m_scheduler.advance(m_now);
        m_clientWake = m_scheduler.nextWake();
        if (!outbox.aborts.empty() || !outbox.serverChanges.empty())
            abortAndChange(outbox);
        for (const Request &request : outbox.sends)
            send(request);
    }

    [[gnu::noinline]] void abortAndChange(const Outbox &outbox)
    {
        for (const AttemptId id : outbox.aborts)
            m_sending.contains(id.key()) ? cutBody(id) : m_link.hangUp(m_now, id);
        for (const ServerChange &change : outbox.serverChanges)
            m_link.changeServer(m_now, change);
    }

    void send(const Request &request)
    {
        if (request.bodyBytes == 0 || !m_scenario.network.uplinkBytesPerSecond) {
            deliver(request);
            return;
        }
        startBody(request);
    }

    [[gnu::noinline]] void startBody(const Request &request)
    {
        m_uplink.add(m_now, request.id, request.bodyBytes);
        m_sending.emplace(request.id.key(), request);
    }

    [[gnu::noinline]] void deliverSentBodies()
    {
        while (const auto left = m_uplink.pop(m_now)) {
            const Request request = m_sending.extract(left->id.key()).mapped();
            if (left->bytesUnsent == 0) {
                deliver(request);
                continue;
            }
            m_events.record(m_now, BodyCut{left->id.job, left->bytesUnsent, request.part});
            m_scheduler.receive(m_now, {left->id, Status::Dropped});
            m_clientWake = m_now;
        }
    }

    void deliver(const Request &request)
    {
        if (request.bodyBytes > 0)
            m_scheduler.bodySent(m_now, request.id);
        m_link.send(m_now, request);
    }

    void cutBody(AttemptId id)
    {
        const PartNumber part = m_sending.extract(id.key()).mapped().part;
        m_events.record(m_now, BodyCut{id.job, m_uplink.remaining(m_now, id), part});
        m_uplink.remove(m_now, id);
    }

    const Scenario &m_scenario;
    EventFan m_events;
    Scheduler m_scheduler;
    Link m_link;
    Uplinks m_uplink;
    std::map<std::uint64_t, Request> m_sending;
    Time m_now{};
    Time m_clientWake{};
};

} // namespace

// The rounds are inlined here, since calls between the parts would take a third of a run.
// `noinline`, here and in the parts, keeps out what is rare or what only some scenarios use.
[[gnu::flatten]] RunEnd simulate(const Scenario &scenario, std::vector<EventSink *> sinks,
                                 const RunBounds &bounds, const CallerMaker &makeCaller)
{
    return Simulation(scenario, std::move(sinks), makeCaller).run(bounds);
}

} // namespace qs
