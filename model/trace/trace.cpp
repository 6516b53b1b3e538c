#include "trace.h"

#include <algorithm>

// What a trace answers. How it is built stands in trace_record.cpp.

namespace qs {

Trace::Trace(std::shared_ptr<const Scenario> scenario)
{
    setScenario(std::move(scenario));
}

void Trace::setScenario(std::shared_ptr<const Scenario> scenario)
{
    m_scenario = std::move(scenario);
    m_growing = nullptr;
    m_roster = Roster(*m_scenario);

    m_everSo = {};
    ServerSettings server = m_scenario->server;
    const auto noteServer = [&] {
        m_everSo.serverHasRate |= server.rate.isOn();
        m_everSo.serverHasLine |= server.capacity != kUnlimited && server.queue > 0;
        m_everSo.serverHangs |= server.hangRate > 0;
        m_everSo.serverHasCapacity |= server.capacity != kUnlimited;
    };
    noteServer();
    for (const Command &command : m_scenario->commands) {
        m_everSo.held |= command.verb == Verb::Hold;
        command.server.applyTo(server);
        noteServer();
    }
}

void Trace::addJobs(const JobGroup &group)
{
    // A copy of the trace shares the scenario until either adds to it.
    if (m_growing == nullptr || m_scenario.use_count() > 1) {
        const auto own = std::make_shared<Scenario>(*m_scenario);
        setScenario(own);
        m_growing = own.get();
    }
    std::vector<JobGroup> &groups = m_growing->jobs;
    const bool moves = groups.size() == groups.capacity();
    groups.push_back(group);
    if (moves)
        m_roster = Roster(*m_scenario);
    else
        m_roster.add(groups.back());
}

Position Trace::positionAt(Time moment) const
{
    return static_cast<Position>(std::ranges::upper_bound(m_events, moment, {}, &Event::at)
                                 - m_events.begin());
}

void Trace::replay(EventSink &sink, Position to) const
{
    std::for_each(m_events.begin(), m_events.begin() + std::min(to, size()),
                  [&](const Event &event) { sink.record(event); });
}

int Trace::tasksAlive(Position position) const
{
    return m_scenario->client.tasksAlive(count(Gauge::Open, position),
                                         count(Gauge::InSlot, position),
                                         count(Gauge::Limit, position));
}

std::vector<Stay> Trace::queue(Position position, std::size_t most) const
{
    const auto direction = m_scenario->client.queue.order == Order::Fifo
                               ? Stays::Direction::OldestFirst
                               : Stays::Direction::NewestFirst;
    most = std::min<std::size_t>(most, count(Gauge::Queued, position));
    std::vector<Stay> found;
    for (auto lane = m_queues.begin(); lane != m_queues.end() && found.size() < most; ++lane)
        lane->second.collect(position, direction, most, found);
    return found;
}

std::size_t Trace::aheadInQueue(Position position, Position entered) const
{
    const auto own = m_queues.find(m_roster.groupOf(event(entered).job()).priority);
    std::size_t ahead = own->second.count(position, entered);
    if (m_scenario->client.queue.order == Order::Lifo)
        ahead = own->second.count(position) - ahead - 1;
    for (auto lane = m_queues.begin(); lane != own; ++lane)
        ahead += lane->second.count(position);
    return ahead;
}

std::vector<Position> Trace::history(JobId job, Position position) const
{
    std::vector<Position> found;
    if (indexOf(job) >= m_jobs.size())
        return found;
    found.reserve(8);
    for (Position at = m_jobs[indexOf(job)].lastEvent; at != kNoPosition; at = m_previous[at]) {
        if (at < position)
            found.push_back(at);
    }
    std::reverse(found.begin(), found.end());
    return found;
}

const std::vector<Position> &Trace::log(EventKind kind) const
{
    return m_logs[static_cast<std::size_t>(kind)];
}

const Event *Trace::latest(EventKind kind, Position position) const
{
    const std::vector<Position> &events = log(kind);
    const auto next = std::ranges::lower_bound(events, position);
    return next == events.begin() ? nullptr : &event(*(next - 1));
}

Tokens Trace::tokens(EventKind kind, Time moment) const
{
    const std::vector<Position> &spends = log(kind);
    const auto last = std::ranges::lower_bound(spends, positionAt(moment));
    const auto first = std::partition_point(
        spends.begin(), last, [&](Position spend) { return event(spend).time() <= moment; });
    if (first == last)
        return {};
    return {static_cast<int>(last - first), event(*first).time(), event(*first).at};
}

int Trace::uplinkSenders(Time moment) const
{
    const auto next = std::ranges::upper_bound(m_shares, moment, {}, &Share::at);
    return next == m_shares.begin() ? 0 : (next - 1)->senders;
}

double Trace::uplinkShare(Time moment) const
{
    const auto next = std::ranges::upper_bound(m_shares, moment, {}, &Share::at);
    if (next == m_shares.begin())
        return 0;
    const Share &share = *(next - 1);
    const double speed = m_scenario->network.uplinkBytesPerSecond.value_or(0);
    return share.bytes
           + (share.senders > 0 ? toSeconds(moment - share.at) * speed / share.senders : 0);
}

} // namespace qs
