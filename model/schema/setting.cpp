#include "setting.h"

#include "field_json.h"

namespace qs {
namespace {

Setting groupSetting(std::size_t group, const Field<JobGroup> &field)
{
    return {sections::kJobs.pathOf(std::to_string(group) + '.' + field.path), &field,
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
    // The first that contains the setting counts.
    const std::pair<Section, QString> titles[] = {{sections::kAdaptive, Tr::tr("Adaptive limit")},
                                                  {sections::kBatch, Tr::tr("Batches")},
                                                  {sections::kPool, Tr::tr("Pool")},
                                                  {sections::kQueue, Tr::tr("Queue")},
                                                  {sections::kClientRate, Tr::tr("Client's rate")},
                                                  {sections::kBudget, Tr::tr("Retry budget")},
                                                  {sections::kRetry, Tr::tr("Retries")},
                                                  {sections::kBreaker, Tr::tr("Breaker")},
                                                  {sections::kHedge, Tr::tr("Hedging")},

                                                  {sections::kBalancer, Tr::tr("Balancer")},
                                                  {sections::kServerRate, Tr::tr("Server's rate")},
                                                  {sections::kServer, Tr::tr("Server")},
                                                  {sections::kNetwork, Tr::tr("Network")},
                                                  {sections::kJobs, Tr::tr("Jobs")}};
    const QString &label = setting.field->label;
    for (const auto &[section, title] : titles) {
        if (section.contains(setting.path)) {
            return title.endsWith(label, Qt::CaseInsensitive)
                       ? title
                       : Tr::tr("%1: %2").arg(title,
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
    if (parts.size() != 3 || !sections::kJobs.contains(path) || !isIndex
        || group >= scenario.jobs.size())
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
