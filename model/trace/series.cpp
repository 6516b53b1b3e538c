#include "series.h"

#include <algorithm>

namespace qs {

void Series::set(Position position, Time at, int value)
{
    if (at == m_lastAt) {
        m_steps.pop_back();
        m_lastAt = kNever;
    }
    if (value == latest())
        return;
    if (m_steps.size() == (m_blockPeaks.size() + 1) * kBlock)
        m_blockPeaks.push_back(peakOfSteps(m_steps.size() - kBlock, m_steps.size()));
    m_steps.push_back({position, value});
    m_lastAt = at;
}

std::size_t Series::stepsBefore(Position position) const
{
    return std::ranges::lower_bound(m_steps, position, {}, &Step::event) - m_steps.begin();
}

int Series::at(Position position) const
{
    const std::size_t steps = stepsBefore(position);
    return steps == 0 ? 0 : m_steps[steps - 1].value;
}

int Series::peak(Position from, Position to) const
{
    return peakOfSteps(std::max<std::size_t>(stepsBefore(from), 1) - 1, stepsBefore(to));
}

int Series::peakOfSteps(std::size_t first, std::size_t last) const
{
    int peak = 0;
    while (first < last) {
        const bool wholeBlock =
            first % kBlock == 0 && first + kBlock <= last && first / kBlock < m_blockPeaks.size();
        peak = std::max(peak, wholeBlock ? m_blockPeaks[first / kBlock] : m_steps[first].value);
        first += wholeBlock ? kBlock : 1;
    }
    return peak;
}

} // namespace qs
