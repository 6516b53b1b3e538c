#include "program_log.h"

#include <algorithm>
#include <unordered_map>

namespace qs {

void ProgramLog::record(Position position, const Event &event)
{
    if (event.isAboutSteps())
        m_steps.record(position, event);
    event.visit(
        [&](const WaitBegan &wait) {
            m_stays.open(position, m_waits.size());
            m_waits.push_back({static_cast<int>(wait.line), wait.isRequest, wait.thread});
        },
        [&](const WaitEnded &end) { m_stays.close(end.wait, position); },
        [&](const WaitNamed &name) { m_waits[name.wait].job = name.job; },
        [&](const Printed &piece) { print(position, event.at, piece); });
}

// Text that goes on later, or on the other stream, gets a line of its own, so that each has one
// time.
void ProgramLog::print(Position position, Time at, const Printed &piece)
{
    std::string text;
    piece.appendTo(text);
    for (const char byte : text) {
        const bool goesOn =
            m_isLineOpen && m_lines.back().at == at && m_lines.back().isError == piece.isError;
        if (!goesOn && !(m_isLineOpen && byte == '\n'))
            m_lines.push_back({position, at, piece.isError, m_output.size()});
        m_isLineOpen = byte != '\n';
        if (m_isLineOpen)
            m_output += byte;
    }
}

std::vector<ProgramLog::Wait> ProgramLog::waitsAt(Position position) const
{
    std::vector<Stay> stays;
    m_stays.collect(position, Stays::Direction::OldestFirst, m_stays.size(), stays);
    std::vector<Wait> waits;
    std::unordered_map<JobId, std::size_t> placeOfJob;
    for (const Stay &stay : stays) {
        const Wait &wait = m_waits[stay.seat];
        const auto [entry, isNew] = placeOfJob.try_emplace(wait.job, waits.size());
        if (isNew || wait.job == JobId::None)
            waits.push_back(wait);
        else if (!waits[entry->second].isRequest)
            waits[entry->second] = wait;
    }
    return waits;
}

int ProgramLog::lineOf(JobId job, Position position) const
{
    const std::vector<Wait> waits = waitsAt(position);
    const auto found = std::ranges::find(waits, job, &Wait::job);
    return found == waits.end() || job == JobId::None ? 0 : found->line;
}

std::size_t ProgramLog::linesBefore(Position position) const
{
    return std::ranges::lower_bound(m_lines, position, {}, &Line::position) - m_lines.begin();
}

std::string_view ProgramLog::textOf(std::size_t line) const
{
    const std::size_t end = line + 1 < m_lines.size() ? m_lines[line + 1].offset : m_output.size();
    return std::string_view(m_output).substr(m_lines[line].offset, end - m_lines[line].offset);
}

} // namespace qs
