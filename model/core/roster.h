#pragma once

#include "scenario.h"

namespace qs {

/// Which group each job belongs to. It points into the groups that it is given.
class Roster
{
public:
    struct Entry
    {
        const JobGroup *group = nullptr;
        std::size_t first = 0; ///< Index of the group's first job.

        std::size_t rankOf(JobId job) const { return indexOf(job) - first; }
    };

    Roster() = default;
    /// Every job of the scenario, those that commands add too.
    explicit Roster(const Scenario &scenario);

    void add(const JobGroup &group);

    std::size_t size() const { return m_size; }
    const std::vector<Entry> &entries() const { return m_entries; }
    const Entry &entryOf(JobId job) const;
    const JobGroup &groupOf(JobId job) const { return *entryOf(job).group; }

    /// `video 7`; or only `api`, for a named job that is alone in its group.
    std::string label(JobId job) const;

private:
    std::vector<Entry> m_entries;
    std::size_t m_size = 0;
};

std::int64_t bodyBytes(const Roster::Entry &entry, JobId job, std::uint64_t seed);

} // namespace qs
