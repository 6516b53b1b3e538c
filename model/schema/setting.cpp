#include "setting.h"

#include "field_json.h"

namespace qs {
namespace {

Setting groupSetting(std::size_t group, const Field<JobGroup> &field)
{
    return {"jobs." + std::to_string(group) + '.' + field.path, &field,
            [group, &field](const Scenario &scenario) { return field.get(scenario.jobs[group]); },
            [group, &field](Scenario &scenario, const FieldValue &value) {
                JobGroup changed = scenario.jobs[group];
                field.set(changed, value);
                scenario.jobs.replace(group, std::move(changed));
            }};
}

} // namespace

QString fullLabelOf(const Setting &setting)
{
    // The first whose path begins the setting's.
    const std::pair<const char *, QString> sections[] = {
        {"client.adaptive.", Tr::tr("Adaptive limit")},
        {"client.batch.", Tr::tr("Batches")},
        {"client.pool.", Tr::tr("Pool")},
        {"client.queue.", Tr::tr("Queue")},
        {"client.rate.", Tr::tr("Client's rate")},
        {"client.retry.budget.", Tr::tr("Retry budget")},
        {"client.retry.", Tr::tr("Retries")},
        {"client.breaker.", Tr::tr("Breaker")},
        {"client.hedge.", Tr::tr("Hedging")},
        {"balancer.", Tr::tr("Balancer")},
        {"server.rate.", Tr::tr("Server's rate")},
        {"server.", Tr::tr("Server")},
        {"network.", Tr::tr("Network")},
        {"jobs.", Tr::tr("Jobs")}};
    const QString &label = setting.field->label;
    for (const auto &[prefix, section] : sections) {
        if (setting.path.starts_with(prefix)) {
            return section.endsWith(label, Qt::CaseInsensitive)
                       ? section
                       : Tr::tr("%1: %2").arg(section,
                                              label.contains(u'-') || label.startsWith(u"CoDel")
                                                  ? label
                                                  : label.toLower());
        }
    }
    return label;
}

std::vector<Setting> settingsOf(std::size_t groups)
{
    std::vector<Setting> settings;
    for (const Field<Scenario> &field : scenarioFields())
        settings.push_back({field.path, &field, field.get, field.set});
    for (std::size_t group = 0; group < groups; ++group) {
        for (const Field<JobGroup> &field : groupFields())
            settings.push_back(groupSetting(group, field));
    }
    return settings;
}

std::optional<Setting> findSetting(const Scenario &scenario, const std::string &path)
{
    if (const Field<Scenario> *field = findField(scenarioFields(), path))
        return Setting{path, field, field->get, field->set};
    const QStringList parts = QString::fromStdString(path).split(u'.');
    bool isIndex = false;
    const std::size_t group = parts.value(1).toUInt(&isIndex);
    if (parts.size() != 3 || parts[0] != u"jobs" || !isIndex || group >= scenario.jobs.size())
        return std::nullopt;
    const Field<JobGroup> *field = findField(groupFields(), parts[2].toStdString());
    return field != nullptr ? std::optional(groupSetting(group, *field)) : std::nullopt;
}

Setting requireSetting(const Scenario &scenario, const std::string &path)
{
    if (std::optional<Setting> setting = findSetting(scenario, path))
        return *setting;
    std::vector<std::string> known;
    for (const Setting &setting : settingsOf(std::min<std::size_t>(scenario.jobs.size(), 3)))
        known.push_back(setting.path);
    throw InputError(Tr::tr("%1 is no field of this scenario; did you mean \"%2\"?")
                         .arg(quoteJson(path), QString::fromStdString(nearestName(path, known))));
}

} // namespace qs
