#include "control_groups.h"

namespace qs {
namespace {

constexpr std::pair<ControlGroup, QLatin1String> kGroupNames[] = {
    {ControlGroup::Settings, QLatin1String("settings")},
    {ControlGroup::QueueButtons, QLatin1String("queueButtons")},
    {ControlGroup::AddEvent, QLatin1String("addEvent")},
    {ControlGroup::Modes, QLatin1String("modes")},
    {ControlGroup::Stepping, QLatin1String("stepping")},
    {ControlGroup::Speed, QLatin1String("speed")},
    {ControlGroup::LowerPanel, QLatin1String("lowerPanel")},
    {ControlGroup::Compare, QLatin1String("compare")},
    {ControlGroup::Sweep, QLatin1String("sweep")},
    {ControlGroup::Upload, QLatin1String("upload")},
};

} // namespace

ControlGroups allControlGroups()
{
    ControlGroups all;
    for (const auto &[group, name] : kGroupNames)
        all |= group;
    return all;
}

QStringList namesOfGroups(ControlGroups groups)
{
    QStringList names;
    for (const auto &[group, name] : kGroupNames) {
        if (groups.testFlag(group))
            names << name;
    }
    return names;
}

ControlGroups groupsNamed(const QStringList &names)
{
    ControlGroups groups;
    for (const auto &[group, name] : kGroupNames)
        groups.setFlag(group, names.contains(name));
    return groups;
}

} // namespace qs
