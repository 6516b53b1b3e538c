#include "roster.h"

#include <algorithm>
#include <cassert>

namespace qs {

Roster::Roster(const Scenario &scenario)
{
    for (const JobGroup &group : scenario.jobs)
        add(group);
    for (const Command &command : scenario.commands) {
        if (command.verb == Verb::Add)
            add(command.jobs);
    }
}

void Roster::add(const JobGroup &group)
{
    if (group.count == 0)
        return;
    m_entries.push_back({&group, m_size});
    m_size += group.count;
}

const Roster::Entry &Roster::entryOf(JobId job) const
{
    assert(indexOf(job) < m_size);
    return *(std::ranges::upper_bound(m_entries, indexOf(job), {}, &Entry::first) - 1);
}

std::string Roster::label(JobId job) const
{
    const JobGroup &group = groupOf(job);
    if (group.count == 1 && !group.name.empty() && group.name != JobGroup().name)
        return group.name;
    return group.name + ' ' + std::to_string(number(job));
}

std::int64_t bodyBytes(const Roster::Entry &entry, JobId job, std::uint64_t seed)
{
    const Distribution &size = entry.group->sizeBytes;
    if (size.kind == Distribution::Kind::Fixed && size.first == 0)
        return 0;
    return size.sampleBytes({seed, number(job), 0, Purpose::Size}, entry.rankOf(job));
}

} // namespace qs
