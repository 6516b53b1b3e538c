#pragma once

#include "event.h"
#include "seats.h"
#include "series.h"
#include "stays.h"

#include <array>
#include <map>

namespace qs {

/// What a trace counts over time.
enum class Gauge : std::uint8_t {
    Jobs,
    Limit, ///< Of all clients together.
    Open,  ///< Arrived and not ended, bystanders aside.
    Delayed,
    Queued,
    InSlot,
    Leaked,
    BackingOff, ///< Without a slot.
    Bystanders,
    AwaitingConnection,
    InFlight, ///< Attempts that hold a connection.
    Hedges,   ///< Those of them whose job has an earlier one, parts aside.
    Ok,
    Failed,
    Rejected,
    Cancelled,
    FailedAttempts,
    Working,
    ServerQueued,
    Hanging,
    Abandoned,
    // These five only where `UsedFeatures::traffic` is set.
    Attempts,      ///< That have started.
    FirstAttempts, ///< Those of them that were neither a retry nor a hedged request.
    Requests,      ///< That have reached a server.
    Load,          ///< Working or queued.
    AbandonedWork,
    Creating, ///< This and the next four count pool objects, in the order of ObjectState.
    Idle,
    Validating,
    Borrowed,
    Destroying,
};

/// An amount that grows at a rate which changes now and then.
class Growth
{
public:
    explicit Growth(double perMs) : m_first{Time(), 0, perMs} {}

    void setRate(Time at, double perMs) { m_steps.push_back({at, amountAt(at), perMs}); }
    bool everChanged() const { return !m_steps.empty(); }
    double rateAt(Time moment) const { return stepAt(moment).perMs; }

    double amountAt(Time moment) const
    {
        const Step &step = stepAt(moment);
        return step.amount + toMs(moment - step.at) * step.perMs;
    }

private:
    struct Step
    {
        Time at;
        double amount;
        double perMs;
    };

    const Step &stepAt(Time moment) const
    {
        const auto next = std::ranges::upper_bound(m_steps, moment, {}, &Step::at);
        return next == m_steps.begin() ? m_first : *(next - 1);
    }

    Step m_first;
    std::vector<Step> m_steps;
};

/// What a trace knows of one client, of one server, or of the whole run.
class TracePart
{
public:
    const Series &series(Gauge gauge) const { return m_series[static_cast<std::size_t>(gauge)]; }
    int count(Gauge gauge, Position position) const { return series(gauge).at(position); }

    /// The events of one of the kinds that are about no job, oldest first.
    template <typename Kind>
    const std::vector<Position> &log() const
    {
        return m_logs[kKindNumber<Kind>];
    }

    // Only for one client among several, or before several servers.
    const Stays &inSlots() const { return m_inSlots; } ///< Bystanders too.
    const Stays &resting() const { return m_resting; } ///< In a start delay or a backoff.

    /// The milliseconds of work that a request would have had, had it been at this server all
    /// along.
    const Growth &work() const { return m_work; }
    /// The bytes that a body would have sent, had it been on this client's uplink all along.
    const Growth &uplinkShare() const { return m_uplinkShare; }

private:
    friend class Trace;

    std::array<Series, static_cast<std::size_t>(Gauge::Destroying) + 1> m_series;
    std::array<std::vector<Position>, kEventKindCount> m_logs;
    std::map<int, Stays, std::greater<>> m_queues; ///< By priority.
    Stays m_inSlots;
    Stays m_resting;
    Seats m_slotSeats;
    Seats m_restingSeats;
    Growth m_work{1};
    Growth m_uplinkShare{0};
    int m_senders = 0;
};

} // namespace qs
