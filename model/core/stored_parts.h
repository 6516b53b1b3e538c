#pragma once

#include <algorithm>
#include <vector>

namespace qs {

/// Which parts of one body the server has. Parts count from 1.
class StoredParts
{
public:
    bool has(int part) const { return part <= std::ssize(m_flags) && m_flags[part - 1]; }
    int count() const { return m_count; }

    /// Returns by how much that has changed the count.
    int set(int part, bool stored)
    {
        const int change = int{stored} - int{has(part)};
        m_flags.resize(std::max<std::size_t>(m_flags.size(), part));
        m_flags[part - 1] = stored;
        m_count += change;
        return change;
    }

private:
    std::vector<bool> m_flags; ///< Only as far as any has been set.
    int m_count = 0;
};

} // namespace qs
