#pragma once

#include "input_error.h"
#include "timebase.h"

#include <nlohmann/json.hpp>

namespace qs {

using Json = nlohmann::ordered_json;

/// Errors give the line and the column. A key that appears twice, or more nesting or keys than
/// any of our files has, is an error too.
Json parseJson(std::string_view text);

/// Never throws, whatever bytes the strings hold. A negative `indent` gives one line.
std::string dumpJson(const Json &json, int indent = -1);

/// A whole number is written without a fraction.
Json jsonNumber(double value);
/// Milliseconds; null for `kNever`.
Json jsonMs(Time time);
Json jsonTexts(const QStringList &texts);

/// A value as an error message quotes it: short, and on one line.
QString quoteJson(const Json &json);

} // namespace qs
