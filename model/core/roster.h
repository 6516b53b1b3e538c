#pragma once

#include "scenario.h"

namespace qs {

/// Which group each job of a scenario belongs to, those that commands add too.
class Roster
{
public:
    Roster() = default;
    explicit Roster(const Scenario &scenario);

    std::size_t size() const { return m_groups.jobCount(); }
    const JobGroups &groups() const { return m_groups; }
    GroupOfJob find(JobId job) const { return m_groups.find(job); }
    const JobGroup &groupOf(JobId job) const { return *find(job).group; }

    bool isBystander(JobId job) const
    {
        return m_groups.largest().hasBystanders && groupOf(job).bypass;
    }

    std::uint32_t clients() const { return m_clients; }
    std::uint32_t servers() const { return m_servers; }
    std::uint32_t clientOf(JobId job) const
    {
        return m_clients == 1 ? 0 : groupOf(job).clientOf(job, m_clients);
    }

    /// `video 7`; or only `api`, for a named job that is alone in its group.
    std::string label(JobId job) const;

private:
    JobGroups m_groups;
    std::uint32_t m_clients = 1;
    std::uint32_t m_servers = 1;
};

/// `scale` is the scenario's factor on sizes.
inline std::int64_t bodyBytes(const GroupOfJob &entry, JobId job, std::uint64_t seed,
                              double scale = 1)
{
    const Distribution &size = entry.group->sizeBytes;
    if (size.kind == Distribution::Kind::Fixed && size.first == 0)
        return 0;
    return size.sampleBytes({seed, number(job), 0, Purpose::Size}, entry.rankOf(job), scale);
}

} // namespace qs
