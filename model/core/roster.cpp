#include "roster.h"

namespace qs {

Roster::Roster(const Scenario &scenario)
    : m_groups(scenario.jobs), m_clients(scenario.clients), m_servers(scenario.servers)
{
    std::optional<JobGroups::Builder> longer;
    for (const Command &command : scenario.commands) {
        if (const auto *added = command.as<AddJobs>())
            (longer ? *longer : longer.emplace(m_groups)).add(added->group);
    }
    if (longer)
        m_groups = longer->finish();
}

std::string Roster::label(JobId job) const
{
    const JobGroup &group = groupOf(job);
    if (group.count == 1 && !group.name.empty() && group.name != JobGroup().name)
        return group.name;
    return group.name + ' ' + std::to_string(number(job));
}

} // namespace qs
