#include "program_events.h"

#include "program.h"

#include <utility>

namespace qs {

void ProgramEvents::print(Time now, const protocol::Print &print)
{
    const std::string_view text = print.text;
    for (std::size_t from = 0; from < text.size(); from += Printed::kMaxBytes)
        m_events.record({now, Printed::of(text.substr(from), print.isError)});
}

void ProgramEvents::beginWait(Time now, const protocol::WaitBegin &begin, JobId job)
{
    constexpr std::size_t kMaxWaits = 1'000'000;
    if (m_waits.size() >= kMaxWaits)
        return;
    m_waits.push_back({(*m_waitsBegun)++});
    m_events.record({now, WaitBegan{std::min<std::uint32_t>(begin.line, kMaxProgramBytes),
                                    begin.isRequest || job != JobId::None, begin.thread}});
    if (job != JobId::None)
        m_events.record({now, WaitNamed{m_waits.back().number, job}});
}

void ProgramEvents::endWait(Time now, std::uint32_t wait)
{
    if (wait < m_waits.size() && std::exchange(m_waits[wait].isOpen, false))
        m_events.record({now, WaitEnded{m_waits[wait].number}});
}

void ProgramEvents::nameWait(Time now, std::uint32_t wait, JobId job)
{
    if (wait < m_waits.size())
        m_events.record({now, WaitNamed{m_waits[wait].number, job}});
}

} // namespace qs
