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
    m_serverRateChanges.clear();
    m_roster = Roster(*m_scenario);

    if (m_scenario->isFleet()) {
        m_clients.resize(m_scenario->clients);
        m_servers.resize(m_scenario->servers);
    }

    m_usedFeatures = {};
    for (std::uint32_t index = 0; index < m_roster.servers(); ++index)
        noteFeaturesOf(m_scenario->serverAtStart(index));
    ServerSettings first = m_scenario->serverAtStart(0);
    for (const Command &command : m_scenario->commands) {
        m_usedFeatures.held |= command.as<HoldQueue>() != nullptr;
        if (const auto *set = command.as<SetServer>()) {
            const RateSettings before = first.rate;
            ServerSettings other = first;
            set->change.applyTo(set->change.isFor(0) ? first : other);
            noteFeaturesOf(set->change.isFor(0) ? first : other);
            if (first.rate != before)
                m_serverRateChanges.push_back(command.at);
        }
    }
    // No command may decide this, since the counts that it turns on begin with the run.
    m_usedFeatures.traffic =
        isFleet() || m_scenario->client.hasDefence() || m_scenario->jobs.largest().hasClosedLoop;
}

void Trace::noteFeaturesOf(const ServerSettings &server)
{
    m_usedFeatures.serverHasRate |= server.rate.isOn();
    m_usedFeatures.serverHasQueue |= server.capacity != kUnlimited && server.queue > 0;
    m_usedFeatures.serverHasPace |= server.hasPace();
    m_usedFeatures.serverHangs |= server.hangRate > 0;
    m_usedFeatures.serverHasCapacity |= server.capacity != kUnlimited;
    m_usedFeatures.serverSheds |=
        server.queueOrder != Order::Fifo || server.queueTimeout != kNever || server.codel.isOn();
}

void Trace::addJobs(std::span<const JobGroup> groups)
{
    JobGroups::Builder longer(m_scenario->jobs);
    for (const JobGroup &group : groups)
        longer.add(group);
    const auto grown = std::make_shared<Scenario>(*m_scenario);
    grown->jobs = longer.finish();
    setScenario(grown);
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

std::vector<Stay> Trace::queue(Position position, std::size_t most, std::uint32_t index) const
{
    const auto direction = m_scenario->client.queue.order == Order::Fifo
                               ? Stays::Direction::OldestFirst
                               : Stays::Direction::NewestFirst;
    most = std::min<std::size_t>(most, client(index).count(Gauge::Queued, position));
    const auto &queues = client(index).m_queues;
    std::vector<Stay> found;
    for (auto level = queues.begin(); level != queues.end() && found.size() < most; ++level)
        level->second.collect(position, direction, most, found);
    return found;
}

std::size_t Trace::aheadInQueue(Position position, Position entered) const
{
    const auto &queues = clientOf(event(entered).job()).m_queues;
    const auto own = queues.find(m_roster.groupOf(event(entered).job()).priority);
    std::size_t ahead = own->second.count(position, entered);
    if (m_scenario->client.queue.order == Order::Lifo)
        ahead = own->second.count(position) - ahead - 1;
    for (auto level = queues.begin(); level != own; ++level)
        ahead += level->second.count(position);
    return ahead;
}

const PartLog &Trace::partLog(Position planned) const
{
    return std::ranges::lower_bound(m_partLogs, planned, {}, &std::pair<Position, PartLog>::first)
        ->second;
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

// Under one rate, tokens return in the order in which they were spent.
template <typename Spent>
Tokens Trace::tokensSpent(Time from, Time moment) const
{
    const auto returnOf = [this](Position spend) {
        return event(spend).template get<Spent>().returnsAt;
    };
    const std::vector<Position> &spends = log<Spent>();
    const auto last = std::ranges::lower_bound(spends, positionAt(moment));
    const auto first = std::partition_point(spends.begin(), last, [&](Position spend) {
        return event(spend).at < from || returnOf(spend) <= moment;
    });
    if (first == last)
        return {};
    return {static_cast<int>(last - first), returnOf(*first), event(*first).at};
}

Tokens Trace::clientTokens(Time moment) const
{
    return tokensSpent<TokenSpent>(Time(), moment);
}

// A new rate starts with all of its tokens.
Tokens Trace::serverTokens(Time moment) const
{
    const auto next = std::ranges::upper_bound(m_serverRateChanges, moment);
    if (next == m_serverRateChanges.begin())
        return tokensSpent<ServerTokenSpent>(Time(), moment);
    // A request that was already on its way, and arrives in that same instant, meets the old rate.
    const bool takesTime = m_scenario->network.rtt / 2 > Time();
    return tokensSpent<ServerTokenSpent>(*(next - 1) + Time(takesTime ? 1 : 0), moment);
}

Time Trace::workDone(Time from, Time to, std::uint32_t index) const
{
    const Growth &work = server(index).work();
    return work.everChanged() ? fromMs(work.amountAt(to) - work.amountAt(from)) : to - from;
}

int Trace::uplinkSenders(Time moment) const
{
    const double share = client(0).uplinkShare().rateAt(moment);
    const double perMs = m_scenario->network.uplinkBytesPerSecond.value_or(0) / 1e3;
    return share > 0 ? static_cast<int>(std::lround(perMs / share)) : 0;
}

} // namespace qs
