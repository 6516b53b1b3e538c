#pragma once

#include "field.h"
#include "json.h"

// One field's value, to and from JSON.

namespace qs {

/// Throws unless `range` allows `json`. The error does not name the field.
FieldValue readValue(const Json &json, const FieldRange &range);
Json writeValue(const FieldValue &value);

/// The keys that name the form of a distribution.
const std::vector<std::string> &distributionNames();

/// `unknown field; did you mean "limit"? The fields here are ...`
QString unknownFieldText(const std::string &name, const std::vector<std::string> &known);
/// The one of `names` that the fewest edits turn `name` into.
std::string nearestName(const std::string &name, const std::vector<std::string> &names);

/// Throws unless `json` is an object whose keys are all in `known`.
void checkKeys(const Json &json, const QString &place, const std::vector<std::string> &known);
/// The member `key` of an object, which must have it.
const Json &requiredMember(const Json &json, const QString &place, const std::string &key);
/// `place.key`
QString childPlace(const QString &place, const std::string &key);

} // namespace qs
