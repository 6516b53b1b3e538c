#pragma once

#include "json.h"
#include "variants.h"

namespace qs {

inline constexpr int kScenarioVersion = 1;
/// The field that holds the server of a scenario which hides it, encoded.
inline constexpr auto kHiddenServerKey = "hidden_server";

/// Throws an `InputError` that names the field's path and what is allowed there.
Variants readVariants(const Json &json);
/// The first variant, which for most files is the only one.
Scenario readScenario(const Json &json);

/// Throws unless the file's `version`, if it has one, is `known`.
void checkVersion(const Json &json, int known);

/// Throws if fields that are each allowed do not fit together.
void checkScenario(const Scenario &scenario);

/// Applies `client.limit=5` to the JSON of a scenario. What it sets is checked when that is read.
void applyOverride(Json &scenario, const QString &assignment);
void applyOverride(Json &scenario, const std::string &path, const Json &value);

/// The JSON of a file, of standard input for `-`, or of the preset of that name.
Json loadScenarioJson(const QString &source);
enum class JobsField : std::uint8_t { Required, Optional };
Variants loadVariants(const QString &source, const QStringList &overrides = {},
                      JobsField jobs = JobsField::Required);
Scenario loadScenario(const QString &source, const QStringList &overrides = {});

} // namespace qs
