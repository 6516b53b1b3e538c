#include "overview.h"

#include <algorithm>

namespace qs {

void Envelope::add(Time at, Phase before, Phase phase)
{
    open += int{isOpen(phase)} - int{isOpen(before)};
    if (isOpen(phase))
        firstArrival = std::min(firstArrival, at);
    else
        lastEnd = std::max(lastEnd, at);
    anyOk = anyOk || phase == Phase::Ok;
    if (hasConnection(phase) || phase == Phase::InParts)
        firstStart = std::min(firstStart, at);
    if (phase == Phase::Failed || phase == Phase::Rejected) {
        firstFailure = std::min(firstFailure, at);
        lastFailure = std::max(lastFailure, at);
    }
}

void Envelope::merge(const Envelope &other)
{
    firstArrival = std::min(firstArrival, other.firstArrival);
    firstStart = std::min(firstStart, other.firstStart);
    firstFailure = std::min(firstFailure, other.firstFailure);
    lastFailure = std::max(lastFailure, other.lastFailure);
    lastEnd = std::max(lastEnd, other.lastEnd);
    open += other.open;
    anyOk = anyOk || other.anyOk;
}

void SlotHistory::take(Time at, JobId job)
{
    free(at);
    m_uses.push_back({at, m_busy, job});
    m_taken = true;
}

void SlotHistory::free(Time at)
{
    if (m_taken)
        m_busy += at - m_uses.back().from;
    m_taken = false;
}

Time SlotHistory::endOf(std::size_t use) const
{
    const bool isLast = use + 1 == m_uses.size();
    if (isLast && m_taken)
        return kNever;
    return m_uses[use].from + (isLast ? m_busy : m_uses[use + 1].busyBefore)
           - m_uses[use].busyBefore;
}

std::size_t SlotHistory::begunBy(Time moment) const
{
    return std::ranges::upper_bound(m_uses, moment, {}, &Use::from) - m_uses.begin();
}

Time SlotHistory::busyBy(Time moment) const
{
    const std::size_t begun = begunBy(moment);
    if (begun == 0)
        return {};
    const Use &use = m_uses[begun - 1];
    return use.busyBefore + std::min(moment, endOf(begun - 1)) - use.from;
}

void Overview::moveJob(Time at, const JobMoved &move, Phase before)
{
    std::size_t block = indexOf(move.job) / kBlock;
    for (std::vector<Envelope> &level : m_levels) {
        if (block >= level.size())
            level.resize(block + 1);
        level[block].add(at, before, move.phase);
        block >>= kFanBits;
    }
}

void Overview::takeSlot(std::uint32_t seat, Time at, JobId job)
{
    if (seat >= kMaxSlots)
        return;
    if (seat >= m_slotHistories.size())
        m_slotHistories.resize(seat + 1);
    m_slotHistories[seat].take(at, job);
}

void Overview::freeSlot(std::uint32_t seat, Time at)
{
    if (seat < m_slotHistories.size())
        m_slotHistories[seat].free(at);
}

Envelope Overview::envelope(std::size_t first, std::size_t last) const
{
    Envelope whole;
    last = std::min(last, m_levels[0].size());
    while (first < last) {
        // The largest block that begins here and fits.
        std::size_t level = 0;
        for (; level + 1 < m_levels.size(); ++level) {
            const std::size_t span = std::size_t{1} << (kFanBits * (level + 1));
            if (first % span != 0 || first + span > last)
                break;
        }
        whole.merge(m_levels[level][first >> (kFanBits * level)]);
        first += std::size_t{1} << (kFanBits * level);
    }
    return whole;
}

} // namespace qs
