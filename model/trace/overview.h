#pragma once

#include "event.h"

#include <array>

namespace qs {

/// The bounds in time of what happened to some jobs.
struct Envelope
{
    Time firstArrival = kNever;
    Time firstStart = kNever;
    Time firstFailure = kNever;
    Time lastFailure = Time::min();
    Time lastEnd = Time::min();
    int open = 0; ///< Jobs that have arrived, and not ended even at the end of the trace.
    bool anyOk = false;

    /// One of the jobs moves on from `before` to `phase`.
    void add(Time at, Phase before, Phase phase);
    void merge(const Envelope &other);
};

/// One slot over time.
class SlotHistory
{
public:
    struct Use
    {
        Time from;
        Time busyBefore;
        JobId job;
    };

    void take(Time at, JobId job);
    void free(Time at);

    const std::vector<Use> &uses() const { return m_uses; }
    /// `kNever` if the job still holds the slot.
    Time endOf(std::size_t use) const;
    /// The number of uses that began by `moment`.
    std::size_t begunBy(Time moment) const;
    /// How long the slot has been taken in all, by `moment`.
    Time busyBy(Time moment) const;

private:
    std::vector<Use> m_uses;
    Time m_busy{};
    bool m_taken = false;
};

/// What lets a picture of a million jobs leave none out, and still read only a few thousand values.
class Overview
{
public:
    /// Envelopes are kept for blocks of this many jobs, and for larger blocks of those.
    static constexpr std::size_t kBlock = 8;
    static constexpr std::size_t kMaxSlots = 1000;

    void moveJob(Time at, const JobMoved &move, Phase before);
    void takeSlot(std::uint32_t seat, Time at, JobId job);
    void freeSlot(std::uint32_t seat, Time at);

    /// Of the blocks from `first` up to `last`.
    Envelope envelope(std::size_t first, std::size_t last) const;
    const std::vector<SlotHistory> &slotHistories() const { return m_slotHistories; }

private:
    static constexpr std::size_t kFanBits = 4;

    std::array<std::vector<Envelope>, 4> m_levels;
    std::vector<SlotHistory> m_slotHistories;
};

} // namespace qs
