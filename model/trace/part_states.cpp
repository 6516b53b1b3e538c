#include "part_states.h"

#include <bitset>

namespace qs {

void PartStates::record(const Event &event)
{
    event.visit([&](const PartMoved &moved) { move(event.at, moved); },
                [&](const JobMoved &moved) {
                    if (moved.phase == Phase::InParts)
                        m_layout.bodyBytes = moved.bodyBytes;
                },
                [&](const BodyProgress &body) {
                    const auto part = std::ranges::find(m_active, body.part, &PartState::number);
                    if (part != m_active.end())
                        part->bytesSent = std::min(body.bytesSent, m_layout.bytesOf(body.part));
                },
                [&](const AttemptEnded &end) {
                    const auto part = std::ranges::find(m_active, end.extra, &PartState::attempt);
                    if (part == m_active.end())
                        return;
                    part->status = end.status;
                    m_failedAttempts += int{isFailure(end.status)};
                });
}

void PartStates::move(Time at, const PartMoved &move)
{
    m_storedBytes += m_stored.set(move.part, move.phase == Phase::Ok) * m_layout.bytesOf(move.part);
    auto part = std::ranges::lower_bound(m_active, move.part, {}, &PartState::number);
    if (part == m_active.end() || part->number != move.part) {
        if (!isOpen(move.phase))
            return;
        part = m_active.insert(part, {move.part, freeLane()});
    }
    part->phase = move.phase;
    part->since = at;
    part->until = move.until;
    part->bytesSent = move.phase == Phase::AwaitingReply ? m_layout.bytesOf(move.part) : 0;
    if (move.startsAttempt()) {
        ++part->tries;
        part->attempt = ++m_attempts;
        part->attemptStart = at;
        m_firstStart = std::min(m_firstStart, at);
    }
    if (move.phase == Phase::Failed)
        m_failed = *part;
    if (!isOpen(move.phase))
        m_active.erase(part);
}

int PartStates::freeLane() const
{
    std::bitset<kMaxPartsAtOnce + 1> taken;
    for (const PartState &part : m_active)
        taken.set(part.lane);
    int lane = 0;
    while (taken.test(lane))
        ++lane;
    return lane;
}

std::int64_t PartStates::bytesSent() const
{
    std::int64_t sent = m_storedBytes;
    for (const PartState &part : m_active)
        sent += part.bytesSent;
    return sent;
}

int PartStates::inFlight() const
{
    return static_cast<int>(std::ranges::count_if(m_active, hasConnection, &PartState::phase));
}

const PartState *PartStates::find(PartNumber part) const
{
    const auto found = std::ranges::find(m_active, part, &PartState::number);
    return found == m_active.end() ? nullptr : &*found;
}

const PartState *PartStates::sentBy(std::uint16_t attempt) const
{
    const auto found = std::ranges::find_if(m_active, [attempt](const PartState &part) {
        return hasConnection(part.phase) && shortNumber(part.attempt) == attempt;
    });
    return found == m_active.end() ? nullptr : &*found;
}

} // namespace qs
