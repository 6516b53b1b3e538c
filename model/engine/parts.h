#pragma once

#include "job_table.h"
#include "messages.h"
#include "stored_parts.h"

#include <map>
#include <unordered_map>

namespace qs {

/// Which parts of one job the server has, and which are under way.
class JobParts
{
public:
    /// A part that has been taken, and has not ended.
    struct Active
    {
        PartNumber number = 0;
        Phase phase = Phase::Pending;
        std::uint32_t attempt = 0; ///< Its latest, among the job's.
    };

    struct Retries
    {
        int used = 0;
        Time lastBackoff{};
    };

    explicit JobParts(const PartLayout &layout) : m_layout(layout) {}

    const PartLayout &layout() const { return m_layout; }
    const std::vector<Active> &active() const { return m_active; }
    bool isComplete() const { return m_stored.count() == m_layout.count(); }
    bool hasPartInFlight() const;
    bool isStored(PartNumber part) const { return m_stored.has(part); }

    /// The first that is neither stored nor active; 0 if there is none.
    PartNumber nextToSend();
    /// Null if it is not active.
    Active *find(PartNumber part);
    PartNumber partOfAttempt(std::uint32_t attempt) const;
    /// Of those that wait for a connection.
    PartNumber longestWaiting() const;
    Retries &retriesOf(PartNumber part) { return m_retries[part]; }

    void move(PartNumber part, Phase phase);

private:
    PartLayout m_layout;
    StoredParts m_stored;
    int m_searchFrom = 1;
    std::vector<Active> m_active; ///< In the order in which they last moved.
    std::map<PartNumber, Retries> m_retries;
};

/// A client's jobs that go in parts, and what their parts wait for.
struct Parts
{
    struct Waiting
    {
        Time at{}; ///< When its backoff ends.
        Ticket ticket;
        PartNumber part = 0;

        auto operator<=>(const Waiting &) const = default;
    };

    std::unordered_map<JobId, JobParts> jobs;
    BegunPartsFinder findBegun; ///< May be empty.
    Fifo<Ticket> withRoom;      ///< Jobs in which a part has just ended.
    Fifo<Waiting> awaitingRate;
    OrderedQueue<Waiting> backingOff;
};

} // namespace qs
