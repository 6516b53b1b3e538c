#pragma once

#include "event.h"
#include "stored_parts.h"

namespace qs {

/// A part that is under way, or that has made its job fail.
struct PartState
{
    PartNumber number = 0;
    int lane = 0; ///< The lowest that no other part of the job had when it was taken.
    Phase phase = Phase::Pending;
    Time since{};
    Time until{}; ///< Of a backoff.
    int tries = 0;

    // Its latest attempt.
    std::uint32_t attempt = 0; ///< Among the job's.
    Time attemptStart{};
    std::int64_t bytesSent = 0;
    Status status = Status::None;
};

/// The parts of one job, as the events since its `PartsPlanned` tell of them.
class PartStates
{
public:
    /// `attempts` is how many the job has made before.
    PartStates(const PartsPlanned &plan, std::uint32_t attempts)
        : m_layout{0, plan.partBytes}, m_attempts(attempts)
    {}

    void record(const Event &event);

    const PartLayout &layout() const { return m_layout; }
    bool isStored(int part) const { return m_stored.has(part); }
    int storedCount() const { return m_stored.count(); }
    /// Of the stored parts, and of those in flight.
    std::int64_t bytesSent() const;
    /// The job's, with those before its parts.
    std::uint32_t attempts() const { return m_attempts; }
    /// `kNever` until a part has been sent.
    Time firstStart() const { return m_firstStart; }
    int failedAttempts() const { return m_failedAttempts; }

    /// In order of their numbers.
    const std::vector<PartState> &active() const { return m_active; }
    std::vector<PartState> &active() { return m_active; }
    const std::optional<PartState> &failed() const { return m_failed; }
    int inFlight() const;
    /// Null if it is not active.
    const PartState *find(PartNumber part) const;
    /// The part that has the attempt with this `shortNumber` in flight, or null.
    const PartState *sentBy(std::uint16_t attempt) const;

private:
    void move(Time at, const PartMoved &move);
    int freeLane() const;

    PartLayout m_layout;
    std::uint32_t m_attempts;
    Time m_firstStart = kNever;
    StoredParts m_stored;
    std::int64_t m_storedBytes = 0;
    int m_failedAttempts = 0;
    std::vector<PartState> m_active;
    std::optional<PartState> m_failed;
};

} // namespace qs
