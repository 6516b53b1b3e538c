#include "parts.h"

namespace qs {

bool JobParts::hasPartInFlight() const
{
    return std::ranges::any_of(m_active, hasConnection, &Active::phase);
}

PartNumber JobParts::nextToSend()
{
    for (; m_searchFrom <= m_layout.count(); ++m_searchFrom) {
        const auto part = static_cast<PartNumber>(m_searchFrom);
        if (!isStored(part) && find(part) == nullptr)
            return part;
    }
    return 0;
}

JobParts::Active *JobParts::find(PartNumber part)
{
    const auto found = std::ranges::find(m_active, part, &Active::number);
    return found == m_active.end() ? nullptr : &*found;
}

PartNumber JobParts::partOfAttempt(std::uint32_t attempt) const
{
    const auto found = std::ranges::find(m_active, attempt, &Active::attempt);
    assert(found != m_active.end());
    return found->number;
}

PartNumber JobParts::longestWaiting() const
{
    const auto found = std::ranges::find(m_active, Phase::AwaitingConnection, &Active::phase);
    assert(found != m_active.end());
    return found->number;
}

void JobParts::move(PartNumber part, Phase phase)
{
    const Active *before = find(part);
    const Active moved{part, phase, before != nullptr ? before->attempt : 0};
    std::erase_if(m_active, [part](const Active &active) { return active.number == part; });
    if (isOpen(phase))
        m_active.push_back(moved);
    if (phase == Phase::Pending)
        m_searchFrom = std::min<int>(m_searchFrom, part);
    m_stored.set(part, phase == Phase::Ok);
}

} // namespace qs
