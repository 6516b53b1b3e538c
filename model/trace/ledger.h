#pragma once

#include "event.h"

#include <string_view>
#include <utility>

#include <map>
#include <set>

namespace qs {

/// A time that never came is `kNever`.
struct JobRow
{
    Time arrive = kNever;
    Time start = kNever;
    Time end = kNever;
    std::uint32_t attempts = 0;
    // Indexes among all attempts.
    std::uint32_t lastAttempt = 0;   ///< Hedged requests aside; of parts, the first.
    std::uint32_t newestAttempt = 0; ///< Which may be a hedged request.
    Phase phase = Phase::Pending;
    Status status = Status::None;
};

struct AttemptRow
{
    AttemptId id;
    Time ready{}; ///< The job's arrival, or the end of the attempt before.
    Time start{};
    Time sent = kNever;
    Time end = kNever;
    std::int64_t bytesSent = 0;
    Status status = Status::None;
    std::uint16_t server : 15 = 0; ///< From 1; 0 until one among several has it.
    bool isInjected : 1 = false;   ///< We failed it in front of a real server.
    std::uint32_t previous = 0;    ///< The index of the job's attempt before.
};

/// A run as two tables, for files and for the table view.
class Ledger final : public EventSink
{
public:
    void record(const Event &event) override;

    const std::vector<JobRow> &jobs() const { return m_jobs; }
    bool isOfWatch() const { return m_watch.has_value(); }
    /// Empty unless it is of a watch.
    std::string methodOf(JobId job) const
    {
        return indexOf(job) < m_methods.size() ? m_methods[indexOf(job)].name() : std::string();
    }
    /// Whether faults could be injected.
    bool hasUpstream() const { return m_watch && m_watch->hasUpstream; }
    /// In order of start.
    const std::vector<AttemptRow> &attempts() const { return m_attempts; }
    bool hasParts() const { return !m_parts.empty(); }
    /// The one that the attempt with this index sent.
    PartNumber partOf(std::size_t attempt) const
    {
        return attempt < m_parts.size() ? m_parts[attempt] : PartNumber();
    }
    /// Indexes of `attempts()`, by job and then by number.
    std::vector<std::uint32_t> attemptsByJob() const;

    /// The job's status; or, if it has not ended, one word for what it waits for.
    std::string statusOf(const JobRow &job, std::uint32_t client = 0) const;

    /// Why a client's queue stands still, while any job is in it.
    Gate gate(std::uint32_t client) const
    {
        return client < m_gates.size() ? m_gates[client] : Gate::Open;
    }

private:
    void moveJob(Time at, const JobMoved &move);
    void startHedge(Time at, const HedgeStarted &hedge);
    void movePart(Time at, const PartMoved &move);
    void addAttempt(AttemptRow row);
    void noteServer(const Routed &routed);
    AttemptRow *lastAttemptOf(JobId job);
    AttemptRow *lastAttemptOf(JobId job, PartNumber part);

    std::vector<JobRow> m_jobs;
    std::vector<AttemptRow> m_attempts;
    // These two hold indexes among all attempts.
    std::map<AttemptId, std::size_t> m_extras; ///< Of hedged requests and parts in flight.
    std::map<std::pair<JobId, PartNumber>, std::size_t> m_latestOfParts;
    std::vector<PartNumber> m_parts; ///< For each attempt, up to the last that sent one.
    std::set<JobId> m_unstarted;     ///< In parts, of which none has been sent.
    std::vector<Gate> m_gates;
    std::optional<WatchBegan> m_watch;
    std::vector<MethodSeen> m_methods;
};

/// `ok`, `failed`, `rejected`, `cancelled` or `unfinished`.
std::string_view outcomeName(Phase phase);

} // namespace qs
