#pragma once

#include "event.h"
#include "overview.h"
#include "part_log.h"
#include "program_log.h"
#include "roster.h"
#include "trace_part.h"

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>

namespace qs {

/// Where things stay. The queue has its own accessors, because it has an order.
enum class Place : std::uint8_t {
    Delay,
    Slots, ///< A stay that begins with a `Failed` event is a leaked slot.
    Backoff,
    Bystanders,
    Done,
    Work,
    ServerQueue,
    Hang,
    Pool, ///< One stay for each state of an object, all in the same seat.
    Queue,
    Nowhere,
};

Place placeOfJob(Phase phase, bool bystander);

/// What a scenario uses at some time, be it only through a command.
struct UsedFeatures
{
    bool held = false;
    bool serverHasRate = false;
    bool serverHasCapacity = false;
    bool serverHasQueue = false;
    bool serverHangs = false;
    bool serverHasPace = false;
    bool serverSheds = false; ///< Its queue has an order or a time limit of its own.
    /// A fleet or a defence, which are about how much traffic there is and where it goes.
    bool traffic = false;
};

struct Tokens
{
    int spent = 0;
    Time nextReturn = kNever;
    Time nextSpentAt{}; ///< When the token that returns next was spent.
};

/// The events of a run, indexed to answer "what was so at this position" without a scan.
class Trace final : public EventSink
{
public:
    explicit Trace(std::shared_ptr<const Scenario> scenario);

    void record(const Event &event) override;
    /// Takes the same scenario with more commands, as a live run gathers them.
    void setScenario(std::shared_ptr<const Scenario> scenario);
    /// Appends to the scenario's jobs, for a run that learns of them as they come. No command of
    /// the scenario may add jobs.
    void addJobs(std::span<const JobGroup> groups);

    const Scenario &scenario() const { return *m_scenario; }
    const Roster &roster() const { return m_roster; }
    const UsedFeatures &usedFeatures() const { return m_usedFeatures; }

    Position size() const { return static_cast<Position>(m_events.size()); }
    const Event &event(Position position) const { return m_events[position]; }
    Time lastTime() const { return m_events.empty() ? Time() : m_events.back().at; }
    /// The position after every event up to and at `moment`.
    Position positionAt(Time moment) const;
    void replay(EventSink &sink, Position to = kNoPosition) const;

    /// With one client and one server, both of these are the whole run.
    const TracePart &client(std::uint32_t index) const
    {
        return isFleet() ? m_clients[index] : m_whole;
    }
    const TracePart &server(std::uint32_t index) const
    {
        return isFleet() ? m_servers[index] : m_whole;
    }
    const TracePart &clientOf(JobId job) const { return client(m_roster.clientOf(job)); }
    bool isFleet() const { return !m_clients.empty(); }

    const Series &series(Gauge gauge) const { return m_whole.series(gauge); }
    int count(Gauge gauge, Position position) const { return series(gauge).at(position); }
    int tasksAlive(Position position) const;
    /// Connections in use for each host; empty unless connections are limited.
    const std::map<std::string, Series> &hosts() const { return m_hosts; }

    const Stays &stays(Place place) const { return m_stays[static_cast<std::size_t>(place)]; }
    /// The most that were ever in a place with seats: any but the queues and `Done`.
    int seatsUsed(Place place) const
    {
        return static_cast<int>(m_seats[static_cast<std::size_t>(place)].used());
    }
    /// The events that took a job from a start delay or a backoff into the queue.
    const std::vector<Position> &requeues() const { return m_requeues; }
    /// The events with which a request reached a server. Only in a fleet.
    const std::vector<Position> &requests() const { return m_requests; }
    const ProgramLog &program() const { return m_program; }
    const Overview &overview() const { return m_overview; }
    /// Attempts were made, and no server told of any. So it is with a real one.
    bool lacksServerEvents() const { return !m_hasServerEvents && stays(Place::Slots).size() > 0; }
    /// Unset unless its jobs are those of a watched client.
    std::optional<WatchBegan> watch() const { return latest<WatchBegan>(size()); }
    bool hasUpstream() const { return watch().value_or(WatchBegan()).hasUpstream; }
    /// The first `most` jobs of a client's queue, in the order that they would leave it.
    std::vector<Stay> queue(Position position, std::size_t most, std::uint32_t index = 0) const;
    /// Jobs ahead of the one that the event `entered` put in the queue.
    std::size_t aheadInQueue(Position position, Position entered) const;

    /// The events about one job that come before `position`, oldest first. Those of its parts are
    /// in a `PartLog`.
    std::vector<Position> history(JobId job, Position position = kNoPosition) const;
    /// Of the parts that the `PartsPlanned` at that position began.
    const PartLog &partLog(Position planned) const;
    PartStates partsAt(Position planned, Position position) const
    {
        return partLog(planned).at(m_events, position);
    }
    /// The events of one of the kinds that are about no job, oldest first.
    template <typename Kind>
    const std::vector<Position> &log() const
    {
        return m_whole.log<Kind>();
    }

    /// The last such event before `position`.
    template <typename Kind>
    std::optional<Kind> latest(const TracePart &part, Position position) const
    {
        const auto next = std::ranges::lower_bound(part.log<Kind>(), position);
        return next == part.log<Kind>().begin() ? std::nullopt
                                                : event(*(next - 1)).template as<Kind>();
    }

    template <typename Kind>
    std::optional<Kind> latest(Position position) const
    {
        return latest<Kind>(m_whole, position);
    }

    // These three are for one client and one server.
    Tokens clientTokens(Time moment) const;
    Tokens serverTokens(Time moment) const;
    int uplinkSenders(Time moment) const;

    /// How fast each request gets through its work at a server; 1 unless that slows.
    double paceAt(Time moment, std::uint32_t index = 0) const
    {
        return server(index).work().rateAt(moment);
    }
    /// How much of its work a request gets through, if that server works on it all the while.
    Time workDone(Time from, Time to, std::uint32_t index = 0) const;

private:
    struct JobCursor
    {
        Position lastEvent = kNoPosition;
        std::uint32_t stay = 0;
        Phase phase : 8 = Phase::Pending;
        std::uint32_t inFlight : 24 = 0;
    };

    struct RequestAtServer
    {
        Place place = Place::Nowhere;
        std::uint32_t stay = 0;
        bool abandoned = false;
        std::uint32_t server = 0;
    };

    void noteFeaturesOf(const ServerSettings &server);
    template <typename Spent>
    Tokens tokensSpent(Time from, Time moment) const;
    TracePart *partOf(const Event &event);
    TracePart &ownPart() { return m_part != nullptr ? *m_part : m_whole; }
    void setLimit(int limit);
    void moveJob(const JobMoved &move);
    void moveWithinClient(JobId job, Place from, Place to);
    void countAttempt(JobId job, int delta);
    void countHedge(JobId job, int delta);
    void countJob(const JobGroup &group, Phase phase, int delta);
    void countConnection(const JobGroup &group, Phase phase, int delta);
    /// Whether the event belongs in no history.
    bool logAboutParts(const Event &event);
    void countPart(const PartMoved &move, const PartState *before);
    void moveRequest(const RequestMoved &move);
    void moveObject(const ObjectMoved &move);
    void add(Gauge gauge, int delta);
    void addTraffic(Gauge gauge, int delta);
    Stays &staysOf(Place place, int priority = 0);
    Seats &seatsOf(Place place) { return m_seats[static_cast<std::size_t>(place)]; }
    Position current() const { return size() - 1; }

    std::shared_ptr<const Scenario> m_scenario;

    Roster m_roster;
    UsedFeatures m_usedFeatures;
    bool m_hasServerEvents = false;
    std::vector<Time> m_serverRateChanges;

    std::deque<Event> m_events;
    std::deque<Position> m_previous; ///< For each event, the one before it about the same job.
    std::vector<JobCursor> m_jobs;

    TracePart m_whole;
    std::vector<TracePart> m_clients; ///< Both are empty unless the scenario is a fleet.
    std::vector<TracePart> m_servers;
    TracePart *m_part = nullptr; ///< The one of those whose event is being recorded.
    std::vector<std::uint32_t> m_staysInClients; ///< For each job of a fleet.
    std::int64_t m_limitInAll = 0;
    std::map<std::string, Series> m_hosts;

    std::array<Stays, static_cast<std::size_t>(Place::Queue)> m_stays;
    std::array<Seats, static_cast<std::size_t>(Place::Queue)> m_seats;
    std::vector<Position> m_requeues;
    std::vector<Position> m_requests;

    std::deque<std::pair<Position, PartLog>> m_partLogs; ///< With the events that planned them.
    std::unordered_map<JobId, std::size_t> m_openPartLogs;
    std::unordered_map<std::uint64_t, RequestAtServer> m_atServers;
    std::unordered_map<std::uint32_t, std::uint32_t> m_objectStays;
    ProgramLog m_program;
    Overview m_overview;
    std::uint32_t m_lentSeat = 0; ///< Of the object that was lent last.
};

} // namespace qs
