#pragma once

#include "distribution.h"
#include "ids.h"

#include <array>

namespace qs {

/// Draws one kind of time for job after job. A draw is a long chain of steps that wait for each
/// other, and the processor can work on several chains at once. So with a job that is further on
/// than any before, it draws for the next few too.
class TimesAhead
{
public:
    TimesAhead(std::uint64_t seed, Purpose purpose) : m_seed(seed), m_purpose(purpose) {}

    /// The same as `times.sampleTime` gives.
    Time draw(const Distribution &times, JobId job, std::uint32_t turn, std::size_t rank)
    {
        const std::uint32_t subject = number(job);
        const bool byChance =
            times.kind != Distribution::Kind::Fixed && times.kind != Distribution::Kind::List;
        if (byChance && subject >= m_end)
            drawFrom(times, subject, turn);
        if (&times == m_times && turn == m_turn && subject < m_end && m_end - subject <= kAhead)
            return m_drawn[subject + kAhead - m_end];
        return times.sampleTime({m_seed, subject, turn, m_purpose}, rank);
    }

    /// To be called when a distribution that it has drawn from has changed.
    void forget() { m_end = 0; }

private:
    static constexpr std::uint32_t kAhead = 16;

    void drawFrom(const Distribution &times, std::uint32_t subject, std::uint32_t turn)
    {
        m_times = &times;
        m_turn = turn;
        m_end = subject + kAhead;
        times.sampleTimes(m_drawn, m_seed, subject, turn, m_purpose);
    }

    std::uint64_t m_seed;
    Purpose m_purpose;
    const Distribution *m_times = nullptr;
    std::uint32_t m_turn = 0;
    std::uint32_t m_end = 0; ///< The job after the last one drawn for.
    std::array<Time, kAhead> m_drawn{};
};

} // namespace qs
