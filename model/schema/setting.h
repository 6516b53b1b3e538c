#pragma once

#include "field.h"

namespace qs {

/// Any one field of a scenario by its whole path, those of its groups too: `jobs.0.count`.
struct Setting
{
    std::string path;
    const FieldInfo *field = nullptr;
    std::function<FieldValue(const Scenario &)> get;
    std::function<void(Scenario &, const FieldValue &)> set;
};

/// Its label, with what tells it from others of that label: `Retries: longest wait`.
QString fullLabelOf(const Setting &setting);

/// Those of the first `groups` groups come last.
std::vector<Setting> settingsOf(std::size_t groups);
std::optional<Setting> findSetting(const Scenario &scenario, const std::string &path);
/// Throws, with the nearest name, if there is none.
Setting requireSetting(const Scenario &scenario, const std::string &path);

} // namespace qs
